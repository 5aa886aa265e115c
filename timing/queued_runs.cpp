#include "timing/queued_runs.hpp"

#include <algorithm>
#include <cmath>

#include "ksweep/element_type.hpp"

namespace ksweep {
namespace {

constexpr size_t filler_bytes = size_t{256} << 20U;  // the largest cache of a GPU that we know

size_t bytes_through(const ksweep_operand& operand) {
  return operand.buffer_byte_offset + operand.buffer_elements * element_type(operand.type).bytes();
}

}  // namespace

QueuedRuns::QueuedRuns(LibraryCalls& calls, const ksweep_call& call, bool cold_caches)
    : calls_(&calls), call_(&call), cold_caches_(cold_caches) {
  const LoadedBackend& backend = calls.backend();
  queue_ = backend.extension<ksweep_device_queue>(KSWEEP_DEVICE_QUEUE);
  if (!queue_ || !backend.device_memory() || !backend.device_timer()) return;
  const auto allocate = [&](size_t bytes) {
    ksweep_buffer* buffer = nullptr;
    calls.call(backend.device_memory()->allocate, bytes, &buffer);
    return Buffer(buffer, [&](ksweep_buffer* used) {
      calls.during([&] { backend.device_memory()->release(backend.abi().state, used); });
    });
  };
  try {
    for (const auto* const* operand = call.operands; *operand != nullptr; ++operand) {
      if ((*operand)->buffer == nullptr) return;
      if ((*operand)->access == KSWEEP_READ || (*operand)->buffer_elements == 0) continue;
      saved_.emplace_back(*operand, allocate(bytes_through(**operand)));
      calls.call(queue_->copy, saved_.back().second.get(), (*operand)->buffer, bytes_through(**operand));
    }
    filler_ = allocate(filler_bytes);
  } catch (const PluginError& error) {
    if (error.status != KSWEEP_OUT_OF_MEMORY) throw;
  }
}

QueuedRuns::Round QueuedRuns::run_round(bool restores_everything) {
  size_t marks = 0;
  const auto queue_run = [&](bool is_timed, bool restores_outputs) {
    for (const auto& [operand, copy] : saved_) {
      if (restores_outputs || operand->access == KSWEEP_READ_WRITE)
        calls_->call(queue_->copy, operand->buffer, copy.get(), bytes_through(*operand));
    }
    if (cold_caches_) calls_->call(queue_->clear, filler_.get(), filler_bytes);
    if (is_timed) calls_->call(queue_->mark, marks++);
    calls_->call(calls_->backend().abi().run, call_);
    if (is_timed) calls_->call(queue_->mark, marks++);
  };
  const auto seconds_since = [](int64_t then) { return static_cast<double>(steady_nanoseconds() - then) / 1e9; };
  const int64_t start = steady_nanoseconds();
  calls_->call(queue_->mark, marks++);
  for (size_t i = 0; i < clears_; ++i) calls_->call(queue_->clear, filler_.get(), filler_bytes);
  calls_->call(queue_->mark, marks++);
  if (warms_caches_) queue_run(false, restores_everything);
  const int64_t first_queued = steady_nanoseconds();
  for (size_t i = 1; i <= runs_; ++i) queue_run(true, restores_everything || i == runs_);
  const double queueing = seconds_since(first_queued) / static_cast<double>(runs_);

  Round round;
  std::vector<double> times(marks);
  calls_->call(queue_->read, times.data(), marks, &round.clock_share);
  calls_->call(calls_->backend().abi().wait);
  round.host_seconds = seconds_since(start);
  // Infinity stands for NaN, which cannot be sorted.
  for (size_t i = 2; i < marks; i += 2)
    round.samples.push_back(std::isnan(times[i + 1] - times[i]) ? INFINITY : times[i + 1] - times[i]);

  // The device must not catch up with the host, even if that slows to half its pace. So where a run is quicker than its
  // queueing, the round is short and the clearing before it lasts long enough.
  constexpr double round_seconds = 1e-2;
  constexpr double longest_lead = 1e-3;
  const auto count_of = [](double wanted, double most) {
    return static_cast<size_t>(wanted > 1 ? std::min(wanted, most) : 1);
  };
  const double quickest = std::ranges::min(round.samples);
  const double period = (times.back() - times[2]) / static_cast<double>(runs_);
  const double gained = std::max(2 * queueing - quickest, 1e-9);
  runs_ = count_of(std::min(round_seconds / period, longest_lead / gained), 64);
  const double lead = std::min(longest_lead, 4 * queueing + gained * static_cast<double>(runs_));
  clears_ = count_of(std::ceil(lead * static_cast<double>(clears_) / times[1]), 32);
  warms_caches_ = !cold_caches_ && quickest < round_seconds;
  return round;
}

}  // namespace ksweep

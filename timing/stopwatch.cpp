// Repeats a call for --time, and sums up its times.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "timing/queued_runs.hpp"
#include "worker/measurement.hpp"

namespace ksweep {
namespace {

constexpr size_t fewest_samples = 3;
constexpr size_t samples_before_judging = 16;
constexpr size_t plenty_of_samples = 64;
constexpr size_t most_samples = 4096;
constexpr int most_further_calls = 8;
// Shorter spells are at the mercy of one interruption.
constexpr double shortest_seconds = 1e-3;
constexpr double wanted_precision = 0.01;

Timing summarise(std::vector<double> samples) {
  std::ranges::sort(samples);
  const auto quantile = [&](double fraction) {
    const double place = fraction * static_cast<double>(samples.size() - 1);
    const auto below = static_cast<size_t>(place);
    return std::lerp(samples[below], samples[std::min(below + 1, samples.size() - 1)],
                     place - static_cast<double>(below));
  };
  const double median = quantile(0.5);
  return {.seconds = median,
          .spread = median > 0 ? (quantile(0.75) - quantile(0.25)) / median : 0,
          .samples = static_cast<uint32_t>(samples.size())};
}

// The median's 95% interval is 1.58 IQR / sqrt(n) (McGill, Tukey and Larsen, "Variations of box plots", 1978).
bool is_stable(const Timing& timing) { return 1.58 * timing.spread / std::sqrt(timing.samples) <= wanted_precision; }

class Stopwatch {
 public:
  Stopwatch(LibraryCalls& calls, OperandBuffers& buffers) : calls_(&calls), buffers_(&buffers) {}

  // Repeats the call until its median time is stable, restoring what it writes outside the clock.
  Timing measure(const ksweep_call& call, const CaseSettings& settings, bool is_composed);

  // The rest is for after `measure`.
  // Why the times of the device's clock cannot be true, whatever the call did. Empty if they can.
  std::string timer_fault() const;
  Timing on_host_clock() const;

 private:
  Timing mean_of_calls(const ksweep_call& call, const CaseSettings& settings);
  Timing median_of_calls(const ksweep_call& call, const CaseSettings& settings);
  Timing median_of_rounds(QueuedRuns& runs, const CaseSettings& settings, bool restores_everything);
  void take_sample(const ksweep_call& call);

  LibraryCalls* calls_;
  OperandBuffers* buffers_;
  std::vector<double> samples_;       // by the device's clock, if it has one
  std::vector<double> host_samples_;  // each spans the whole of the other
};

void Stopwatch::take_sample(const ksweep_call& call) {
  const ksweep_backend& backend = calls_->backend().abi();
  const auto& timer = calls_->backend().device_timer();
  double seconds = 0;
  int64_t host_nanoseconds = 0;
  calls_->during([&] {
    ksweep_error* error = calls_->fresh_error();
    const int64_t start = steady_nanoseconds();
    if (timer) calls_->check(timer->start(backend.state, error));
    calls_->check(backend.run(backend.state, &call, error));
    if (timer) calls_->check(timer->stop(backend.state, &seconds, error));
    if (backend.wait != nullptr) calls_->check(backend.wait(backend.state, error));
    host_nanoseconds = steady_nanoseconds() - start;
  });
  host_samples_.push_back(static_cast<double>(host_nanoseconds) / 1e9);
  // Infinity stands for NaN, which cannot be sorted.
  samples_.push_back(!timer ? host_samples_.back() : std::isnan(seconds) ? INFINITY : seconds);
}

Timing Stopwatch::mean_of_calls(const ksweep_call& call, const CaseSettings& settings) {
  for (int64_t i = 1 - settings.warm_up_calls; i < settings.timed_calls; ++i) {
    buffers_->place();
    take_sample(call);
  }
  const double sum = std::accumulate(samples_.end() - settings.timed_calls, samples_.end(), 0.0);
  return {.seconds = sum / static_cast<double>(settings.timed_calls),
          .samples = static_cast<uint32_t>(settings.timed_calls)};
}

Timing Stopwatch::median_of_calls(const ksweep_call& call, const CaseSettings& settings) {
  const auto repeat = [&] {
    buffers_->place(!samples_.empty());
    if (settings.cold_caches) buffers_->evict_caches();
    take_sample(call);
  };
  const int64_t start = steady_nanoseconds();
  for (size_t next_look = samples_before_judging; samples_.size() < most_samples;) {
    repeat();
    const double elapsed = static_cast<double>(steady_nanoseconds() - start) / 1e9;
    if (samples_.size() >= fewest_samples && elapsed >= settings.timing_seconds) break;
    // A quick call on a noisy device never settles, and a suite has thousands of them.
    if (samples_.size() >= plenty_of_samples && elapsed >= settings.timing_seconds / 10) break;
    if (samples_.size() == next_look) {
      if (elapsed >= shortest_seconds && is_stable(summarise(samples_))) break;
      next_look += next_look / 2;
    }
  }
  Timing timing = summarise(samples_);
  // Only the last repetition is checked. It must not be the one slow call among many that skip the work.
  for (int i = 0; i < most_further_calls && samples_.back() > 1.5 * timing.seconds; ++i) repeat();
  return timing;
}

// A GPU's clock rises after a pause, and falls again under a long load. So the first rounds are dropped, and a call
// that is a load by itself is measured for a fixed time, however steady it seems at first.
Timing Stopwatch::median_of_rounds(QueuedRuns& runs, const CaseSettings& settings, bool restores_everything) {
  constexpr double shortest_load = 2e-5;
  constexpr int64_t longest_pause = 100'000'000;
  thread_local int64_t last_busy = 0;
  const bool was_idle = steady_nanoseconds() - last_busy > longest_pause;
  const bool is_load = runs.run_round(restores_everything).samples[0] >= shortest_load;
  const int64_t start = steady_nanoseconds();
  const auto has_spent = [&](double share) {
    return static_cast<double>(steady_nanoseconds() - start) / 1e9 >= share * settings.timing_seconds;
  };
  double quickest_round = INFINITY;
  double clock_share = 1;
  const auto repeat = [&] {
    const auto round = runs.run_round(restores_everything);
    const double sum = std::accumulate(round.samples.begin(), round.samples.end(), 0.0);
    for (const double sample : round.samples) {
      samples_.push_back(sample);
      host_samples_.push_back(round.host_seconds * (sum > 0 ? sample / sum : 1));
    }
    quickest_round = std::min(quickest_round, summarise(round.samples).seconds);
    clock_share = round.clock_share;
  };
  const auto measure_from = [&](double share) {
    while ((is_load || was_idle) && !has_spent(share)) repeat();
    samples_.clear();
    host_samples_.clear();
    while (samples_.size() < fewest_samples ||
           (!has_spent(share + 0.5) && (is_load || samples_.size() < plenty_of_samples)))
      repeat();
    Timing timing = summarise(samples_);
    // A driver learns of throttling late, or never. It also shows as a load that was quicker in some round.
    constexpr double least_unthrottled = 0.95;
    if (is_load) clock_share = std::min(clock_share, quickest_round / timing.seconds);
    if (clock_share > 0 && clock_share < least_unthrottled) timing.clock_share = clock_share;
    return timing;
  };
  Timing timing = measure_from(0.125);
  // After a pause, an H100 exceeds its power limit for about 0.1 s, and has slowed to a steady pace after 0.4 s.
  constexpr double shortest_heavy_load = 1e-4;
  if (is_load && (timing.clock_share < 1 || (was_idle && timing.seconds >= shortest_heavy_load)))
    timing = measure_from(2);
  // Only the last run found poison in its outputs. If that makes it much slower, every run must.
  const auto is_last_slow = [&] { return samples_.back() > 2 * timing.seconds; };
  for (int i = 0; i < most_further_calls && is_last_slow(); ++i) repeat();
  last_busy = steady_nanoseconds();
  return is_last_slow() && !restores_everything ? median_of_rounds(runs, settings, true) : timing;
}

Timing Stopwatch::measure(const ksweep_call& call, const CaseSettings& settings, bool is_composed) {
  std::optional<QueuedRuns> runs;
  if (settings.timed_calls == 0 && !is_composed) runs.emplace(*calls_, call, settings.cold_caches);
  Timing timing = runs && runs->can_run()    ? median_of_rounds(*runs, settings, false)
                  : settings.timed_calls > 0 ? mean_of_calls(call, settings)
                                             : median_of_calls(call, settings);
  timing.cold_caches = settings.cold_caches;
  timing.on_device_clock = calls_->backend().device_timer().has_value();
  return timing;
}

// The host's clock bounds the device's only from above: a simulator takes far longer than the cycles that it counts.
// A busy machine only raises that bound.
std::string Stopwatch::timer_fault() const {
  const auto [least, most] = std::ranges::minmax(samples_);
  if (least < 0) return fmt::format("the device's timer gave a negative time, {:.3g} s", least);
  if (std::isinf(most)) return "the device's timer gave a time that is not a finite number";
  constexpr double drift = 1.25;
  constexpr double resolution_seconds = 1e-5;
  for (const auto& [device, host] : {std::pair(least, std::ranges::min(host_samples_)),
                                     std::pair(summarise(samples_).seconds, on_host_clock().seconds)}) {
    if (device > drift * host + resolution_seconds)
      return fmt::format("the device's timer gave {:.3g} s for a call that had ended after {:.3g} s", device, host);
  }
  return "";
}

Timing Stopwatch::on_host_clock() const { return summarise(host_samples_); }

Measurement measure_call(LibraryCalls& calls, OperandBuffers& buffers, const ksweep_call& call,
                         const CaseSettings& settings, bool is_composed) {
  Stopwatch stopwatch(calls, buffers);
  const Timing timing = stopwatch.measure(call, settings, is_composed);
  auto fault = timing.on_device_clock ? stopwatch.timer_fault() : "";
  return {timing, fault.empty() ? stopwatch.on_host_clock() : timing, std::move(fault)};
}

const Registered<Measure> measure_entry(0, measure_call);

}  // namespace
}  // namespace ksweep

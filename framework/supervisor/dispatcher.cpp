#include "supervisor/dispatcher.hpp"

#include <algorithm>

#include "base/interruption.hpp"

namespace ksweep {
namespace {

constexpr size_t largest_batch = 1024;
static_assert(largest_batch <= SharedState::most_cases);

}  // namespace

Dispatcher::Dispatcher(Backend& backend, const Walk& walk, Share& share, const CaseSettings& settings, int jobs,
                       Hooks hooks)
    : walk_(&walk), share_(&share), settings_(settings), hooks_(std::move(hooks)) {
  for (int i = 0; i < jobs; ++i) lanes_.push_back({Worker(backend)});
}

void Dispatcher::run() {
  std::vector<const Worker*> workers;
  for (const auto& lane : lanes_) workers.push_back(&lane.worker);
  const int64_t start = steady_nanoseconds();
  bool uses_all_lanes = false;
  for (bool is_feeding = true;;) {
    // A further worker takes about 10 ms to start, which a short run would not gain back.
    const auto seconds = static_cast<double>(steady_nanoseconds() - start) / 1e9;
    const double left =
        seconds * static_cast<double>(share_->remaining() + returned_.size()) / static_cast<double>(finished_ + 1);
    uses_all_lanes |= seconds > 0.02 && seconds + left > 0.1;
    for (auto& lane : lanes_) {
      collect(lane);
      if (is_feeding && !lane.worker.is_busy() && (uses_all_lanes || &lane == lanes_.data())) feed(lane);
    }
    is_feeding = hooks_.carry_on(finished_) && is_feeding;
    throw_if_interrupted();
    if (std::ranges::none_of(workers, &Worker::is_busy) && !(is_feeding && has_more())) return;
    Worker::wait_for_any(workers);
  }
}

void Dispatcher::feed(Lane& lane) {
  lane.indices.clear();
  lane.finished = 0;
  // Near the end, batches shrink so that the workers finish together.
  const uint64_t remaining = share_->remaining() + returned_.size();
  const uint64_t wanted = std::clamp<uint64_t>(remaining / (2 * lanes_.size()), 1, batch_size_);
  for (size_t looked_at = 0; lane.indices.size() < wanted && looked_at < largest_batch && has_more(); ++looked_at) {
    if (returned_.empty()) returned_.push_back(share_->take_next());
    const uint64_t index = returned_.front();
    if (lane.cases.size() == lane.indices.size()) lane.cases.emplace_back();
    Case& subject = lane.cases[lane.indices.size()];
    walk_->write_case(index, subject);
    if (subject.space != lane.latest_function && lane.latest_function != nullptr) {
      // A batch holds few functions, so that a process which one may have damaged is replaced before the next.
      constexpr size_t worth_a_batch = 16;
      if (hooks_.taints(*lane.latest_function)) {
        if (!lane.indices.empty()) break;
        lane.worker.restart();
      } else if (lane.indices.size() >= worth_a_batch) {
        break;
      }
    }
    returned_.pop_front();
    if (const auto decided = hooks_.decide(subject)) {
      ++finished_;
      hooks_.finish({index, subject, *decided, lane.earlier});
    } else {
      lane.latest_function = subject.space;
      lane.indices.push_back(index);
    }
  }
  if (lane.indices.empty()) return;
  if (lane.worker.is_fresh()) lane.earlier.clear();
  lane.worker.submit(std::span(lane.cases).first(lane.indices.size()), settings_);
  lane.submitted_at = steady_nanoseconds();
}

void Dispatcher::collect(Lane& lane) {
  if (!lane.worker.is_busy()) return;
  while (lane.worker.next_outcome(outcome_)) {
    const size_t place = lane.finished++;
    ++finished_;
    hooks_.finish({lane.indices[place], lane.cases[place], outcome_, lane.earlier});
    if (!is_executed(outcome_.status)) continue;
    lane.earlier.push_back(lane.indices[place]);
    if (lane.earlier.size() > most_remembered) lane.earlier.pop_front();
  }
  if (lane.worker.is_busy()) return;
  returned_.insert(returned_.begin(), lane.indices.begin() + static_cast<ptrdiff_t>(lane.finished), lane.indices.end());
  learn_pace(lane);
}

void Dispatcher::learn_pace(const Lane& lane) {
  constexpr double aimed_nanoseconds = 30e6;
  const auto elapsed = static_cast<double>(std::max<int64_t>(1, steady_nanoseconds() - lane.submitted_at));
  const auto fitting = static_cast<size_t>(aimed_nanoseconds / elapsed * static_cast<double>(lane.finished));
  batch_size_ =
      std::clamp<size_t>(fitting, std::max<size_t>(1, batch_size_ / 2), std::min(largest_batch, 4 * batch_size_));
}

}  // namespace ksweep

#include "run/worker/stopwatch.hpp"

#include <algorithm>
#include <cmath>

namespace ksweep {
namespace {

constexpr size_t fewest_samples = 3;
constexpr size_t samples_before_judging = 16;
constexpr size_t plenty_of_samples = 64;
constexpr size_t most_samples = 4096;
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

}  // namespace

double Stopwatch::time_once(const ksweep_call& call) {
  const ksweep_backend& backend = calls_->backend().abi();
  const auto& timer = calls_->backend().device_timer();
  double seconds = 0;
  calls_->during([&] {
    ksweep_error* error = calls_->fresh_error();
    if (timer) calls_->check(timer->start(backend.state, error));
    const int64_t start = steady_nanoseconds();
    calls_->check(backend.run(backend.state, &call, error));
    if (timer) calls_->check(timer->stop(backend.state, &seconds, error));
    if (backend.wait != nullptr) calls_->check(backend.wait(backend.state, error));
    if (!timer) seconds = static_cast<double>(steady_nanoseconds() - start) / 1e9;
  });
  return seconds;
}

Timing Stopwatch::mean_of_calls(const ksweep_call& call, const CaseSettings& settings) {
  double sum = 0;
  for (int64_t i = 1 - settings.warm_up_calls; i < settings.timed_calls; ++i) {
    stage_->place();
    const double seconds = time_once(call);
    if (i >= 0) sum += seconds;
  }
  return {.seconds = sum / static_cast<double>(settings.timed_calls),
          .samples = static_cast<uint32_t>(settings.timed_calls),
          .on_device_clock = calls_->backend().device_timer().has_value()};
}

Timing Stopwatch::measure(const ksweep_call& call, const CaseSettings& settings) {
  if (settings.timed_calls > 0) return mean_of_calls(call, settings);
  const int64_t start = steady_nanoseconds();
  stage_->place();
  std::vector<double> samples;
  for (size_t next_look = samples_before_judging; samples.size() < most_samples;) {
    if (settings.cold_caches) stage_->evict_caches();
    samples.push_back(time_once(call));
    const double elapsed = static_cast<double>(steady_nanoseconds() - start) / 1e9;
    if (samples.size() >= fewest_samples && elapsed >= settings.timing_seconds) break;
    // A quick call on a noisy device never settles, and a suite has thousands of them.
    if (samples.size() >= plenty_of_samples && elapsed >= settings.timing_seconds / 10) break;
    if (samples.size() == next_look) {
      if (elapsed >= shortest_seconds && is_stable(summarise(samples))) break;
      next_look += next_look / 2;
    }
    if (samples.size() < most_samples) stage_->place(true);
  }
  Timing timing = summarise(std::move(samples));
  timing.on_device_clock = calls_->backend().device_timer().has_value();
  timing.cold_caches = settings.cold_caches;
  return timing;
}

}  // namespace ksweep

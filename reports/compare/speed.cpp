#include "reports/compare/speed.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace ksweep {
namespace {

// A model repeats its figures but for rounding.
constexpr double least_modelled_difference = 1e-9;

// All the samples of a brief call fit into one spell in which another thread shares the core. In 2,952 timings of an
// unchanged library, that slowed four calls of about a microsecond by 2.05 to 2.45 times, and no longer call by 1.2.
constexpr double brief_seconds = 1e-5;
constexpr double doubling_of_brief_call = 2.6;

Pace pace_of(double ratio, double noise, double least_difference) {
  const double margin = std::max(noise, std::log1p(least_difference));
  const double logarithm = std::log(ratio);
  return logarithm > margin ? Pace::slower : logarithm < -margin ? Pace::faster : Pace::within_noise;
}

void keep_faster(const Outcome*& kept, const Outcome& other) {
  if (kept == nullptr || other.timing->seconds < kept->timing->seconds) kept = &other;
}

}  // namespace

bool Entry::is_ranked() const {
  const auto& timing = outcome->timing;
  return !is_wrong && is_executed(outcome->status) && timing && timing->seconds > 0 && std::isfinite(timing->seconds);
}

SpeedRatio compare_times(const Timing& own, const Timing& reference) {
  SpeedRatio speed{own.seconds / reference.seconds, std::hypot(std::log1p(own.spread), std::log1p(reference.spread))};
  speed.is_brief = reference.seconds < brief_seconds;
  speed.is_throttled = own.clock_share < 1 || reference.clock_share < 1;
  // If the slower side had the lower clock, that much of the difference may be the device's doing.
  const double by_clocks = std::log(reference.clock_share / own.clock_share);
  if (by_clocks * std::log(speed.ratio) > 0) speed.noise += std::abs(by_clocks);
  if (own.clock != reference.clock) {
    speed.pace = Pace::mixed_clocks;
  } else if (own.cold_caches != reference.cold_caches) {
    speed.pace = Pace::mixed_caches;
  } else {
    speed.is_modelled = own.clock == Clock::modelled;
    speed.pace =
        pace_of(speed.ratio, speed.noise, speed.is_modelled ? least_modelled_difference : least_measured_difference);
  }
  return speed;
}

void judge_speeds(JoinedProblem& problem, size_t reference, bool is_regression_check) {
  // In a dispute that nothing settles, any of the answers may be the wrong one.
  const auto is_unsettled =
      std::ranges::any_of(problem.entries, &Entry::is_disputed) &&
      std::ranges::none_of(problem.entries, [](const Entry& entry) { return entry.is_disputed && entry.is_wrong; });
  if (is_unsettled) return;
  const Outcome* fastest = nullptr;
  std::map<std::string_view, const Outcome*> by_text;
  for (const Entry& entry : problem.entries) {
    if (entry.backend != reference) continue;
    const Outcome*& of_text = by_text[entry.text];
    if (!entry.is_ranked() || (!entry.outcome->composed.empty() && !is_regression_check)) continue;
    keep_faster(fastest, *entry.outcome);
    keep_faster(of_text, *entry.outcome);
  }
  for (Entry& entry : problem.entries) {
    if (entry.backend == reference || !entry.is_ranked()) continue;
    const auto twin = by_text.find(entry.text);
    const Outcome* against = twin != by_text.end() ? twin->second : fastest;
    if (against == nullptr) continue;
    entry.speed = compare_times(*entry.outcome->timing, *against->timing);
    entry.speed->is_composed = !entry.outcome->composed.empty() || !against->composed.empty();
  }
}

void SpeedTally::add(const SpeedRatio& speed, std::string_view text) {
  ++counts_.at(static_cast<size_t>(speed.pace));
  is_composed_ |= speed.is_composed;
  is_throttled_ |= speed.is_throttled;
  (is_verdict(speed.pace) ? logarithms_ : unlike_logarithms_) += std::log(speed.ratio);
  if (!is_verdict(speed.pace)) return;
  squared_noise_ += speed.noise * speed.noise;
  is_modelled_ &= speed.is_modelled;
  const double factor = std::max(speed.ratio, 1 / speed.ratio);
  if (limit_ && speed.pace != Pace::within_noise && factor > *limit_) {
    over_limit_.add(speed.pace);
    const bool is_doubled = factor >= (speed.is_brief ? doubling_of_brief_call : 2);
    if (is_doubled) doubled_.add(speed.pace);
    constexpr double clear_deviations = 5;
    if (is_doubled && std::log(factor) > clear_deviations * speed.noise) clearly_doubled_.add(speed.pace);
  }
  if (speed.pace == Pace::slower && speed.ratio > slowest_.ratio) slowest_ = {speed.ratio, std::string(text)};
}

uint64_t SpeedTally::count() const { return std::accumulate(counts_.begin(), counts_.end(), uint64_t{0}); }

SpeedRatio SpeedTally::overall() const {
  if (count() == 0) return {};
  if (verdicts() == 0) {
    return {std::exp(unlike_logarithms_ / static_cast<double>(count())), 0,
            count(Pace::mixed_clocks) > 0 ? Pace::mixed_clocks : Pace::mixed_caches, false, is_composed_};
  }
  const auto cases = static_cast<double>(verdicts());
  const double ratio = std::exp(logarithms_ / cases);
  const double noise = std::sqrt(squared_noise_) / cases;
  const double least = is_modelled_ ? least_modelled_difference
                       : limit_     ? std::min(least_measured_difference, *limit_ - 1)
                                    : least_measured_difference;
  return {ratio, noise, pace_of(ratio, noise, least), is_modelled_, is_composed_, false, is_throttled_};
}

bool SpeedTally::is_regression() const {
  if (!limit_) return false;
  const SpeedRatio mean = overall();
  if (mean.pace == Pace::slower && mean.ratio > *limit_) return true;
  if (is_modelled_) return over_limit_.slower > 0;
  // Other work on the machine seldom doubles all of a case's samples. Cases that clearly halved show how often it did.
  if (clearly_doubled_.excess() > 2 * std::sqrt(static_cast<double>(clearly_doubled_.faster))) return true;
  // Noise alone calls up to 5% of cases slower, give or take three deviations, and doubles the time of up to 1%.
  const auto cases = static_cast<double>(verdicts());
  const double false_alarms = 0.05 * cases;
  return over_limit_.excess() > false_alarms + 3 * std::sqrt(false_alarms) || doubled_.excess() > 0.01 * cases;
}

}  // namespace ksweep

#include "run/findings/prober.hpp"

#include <algorithm>
#include <cmath>

namespace ksweep {
namespace {

constexpr int most_draws = 200;

std::optional<size_t> draw_option(const Point& point) {
  const auto options = options_in(point.function().space, {Role::draw});
  return options.empty() ? std::nullopt : std::optional(options[0]);
}

}  // namespace

Prober::Prober(Worker& worker, const CaseSettings& settings, const Outcome& way, std::span<const Cause> others)
    : worker_(&worker),
      patient_(settings),
      quick_(settings),
      symptom_(way.symptom),
      operand_(way.operand),
      others_(others) {
  // A probe that hangs must not cost the whole limit. What is reported is confirmed with that limit.
  constexpr double quick_seconds = 0.05;
  if (settings.limit.seconds > quick_seconds)
    quick_.limit = {.seconds = quick_seconds, .allows_compiling = settings.limit.allows_compiling};
  // Repeating a call can be what makes it fail.
  quick_.timing_seconds = patient_.timing_seconds = 0;
  quick_.cold_caches = patient_.cold_caches = false;
  if (way.company.empty()) quick_.callers = patient_.callers = 1;
  // Far less than a replay has, so that what is reported shows there for certain.
  quick_.company_seconds = 0.003;
  patient_.company_seconds = 0.2;
}

bool Prober::is_same_way(const std::optional<Outcome>& outcome) const {
  return outcome && outcome->symptom == symptom_ && outcome->company.empty() == (patient_.callers == 1) &&
         (operand_.empty() || outcome->operand == operand_);
}

std::optional<Outcome> Prober::run(const Point& point, const CaseSettings& settings) {
  most_effort_ = point.function().sweep.probing;
  if (prelude_) worker_->restart();
  auto cases = prelude_.value_or(std::vector<Case>{});
  cases.push_back(point.to_case());
  return worker_->run(cases, settings);
}

std::optional<Failure> Prober::confirm(const Point& point) {
  worker_->restart();
  const int64_t start = steady_nanoseconds();
  auto outcome = run(point, patient_);
  if (!restart_seconds_ && symptom_ != Symptom::hang) {
    restart_seconds_ = static_cast<double>(steady_nanoseconds() - start) / 1e9;
    quick_.limit.seconds = std::min(patient_.limit.seconds, 0.5 + 10 * *restart_seconds_);
  }
  if (!is_same_way(outcome)) return std::nullopt;
  ends_worker_ = worker_->is_fresh();
  return Failure{point, std::move(*outcome)};
}

Prober::Result Prober::test(const Point& point, int least_draws) {
  const bool is_spoken_for = std::ranges::any_of(others_, [&](const Cause& other) {
    const bool is_costly = other.smallest.outcome.ends_worker() || other.symptom() == Symptom::hang;
    return other.is_confirmed && (is_costly || is_same_way(other.smallest.outcome)) &&
           other.explains(point, other.symptom());
  });
  if (is_spoken_for || !has_time()) return Result::unknown;

  const auto draw = draw_option(point);
  constexpr double cheap_elements = 2e4;
  const int wanted = point.elements() < cheap_elements ? std::max(draws_, least_draws) : std::min(draws_, 8);
  for (int i = 0; i < (draw ? wanted : 1); ++i) {
    const auto attempt =
        i == 0 ? point : *point.with(*draw, int64_t{i - 1 < std::get<int64_t>(point[*draw]) ? i - 1 : i});
    auto outcome = run(attempt, quick_);
    if (is_same_way(outcome)) {
      failure_ = Failure{attempt, std::move(*outcome)};
      return Result::fails;
    }
    if (!outcome || !is_executed(outcome->status) || is_failure(outcome->status)) return Result::unknown;
  }
  return Result::passes;
}

bool Prober::calibrate(const Point& failing) {
  const auto draw = draw_option(failing);
  if (!draw) return false;
  const int enough_failures = std::max(2, static_cast<int>(16 * effort()));
  int failures = 0;
  int tried = 0;
  for (; failures < enough_failures && tried < most_draws && has_time(); ++tried) {
    const auto outcome = run(*failing.with(*draw, int64_t{most_draws + tried}), quick_);
    failures += is_same_way(outcome) ? 1 : 0;
  }
  // Enough draws to miss a failing case less than once in a thousand.
  const double rate = std::max(0.5, static_cast<double>(failures)) / std::max(1, tried);
  draws_ =
      failures == tried ? 1 : std::min(most_draws, 2 + static_cast<int>(std::log(1e-3) / std::log(1 - rate * 0.8)));
  return failures < tried;
}

double Prober::effort() const {
  const bool needs_restarts = ends_worker_ || prelude_;
  if (symptom_ == Symptom::hang || (needs_restarts && restart_seconds_.value_or(0) > 0.2)) return 0.05;
  return std::min(most_effort_, needs_restarts ? 0.3 : 1);
}

void Prober::start_stage() {
  const double seconds = (symptom_ == Symptom::hang ? 4 : 8) + 20 * std::min(restart_seconds_.value_or(0), 1.0);
  stage_end_ = steady_nanoseconds() + static_cast<int64_t>(seconds * 1e9);
}

}  // namespace ksweep

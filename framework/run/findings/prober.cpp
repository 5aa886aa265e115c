#include "run/findings/prober.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ksweep {
namespace {

constexpr int usual_draws = 200;

bool is_cheap(const Point& point) { return point.elements() < 2e4; }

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

bool Prober::is_same_way(const Outcome& outcome) const {
  return outcome.symptom == symptom_ && outcome.company.empty() == (patient_.callers == 1) &&
         (operand_.empty() || outcome.operand == operand_);
}

std::optional<Outcome> Prober::run(const Point& point, const CaseSettings& settings) {
  most_effort_ = point.function().sweep.probing;
  if (prelude_) worker_->restart();
  auto cases = prelude_.value_or(std::vector<Case>{});
  cases.push_back(point.to_case());
  return worker_->run(cases, settings);
}

std::vector<Outcome> Prober::run_draws(const Point& point, size_t option, std::span<const int64_t> draws) {
  Case undrawn = point.to_case();
  std::erase_if(undrawn.settings, [&](const auto& setting) { return setting.option == option; });
  std::vector cases(draws.size(), undrawn);
  for (size_t i = 0; i < draws.size(); ++i) cases[i].settings.push_back({option, draws[i]});
  if (!prelude_) return worker_->run_each(cases, quick_);
  auto outcome = run(*point.with(option, draws[0]), quick_);
  return outcome ? std::vector{std::move(*outcome)} : std::vector<Outcome>{};
}

std::optional<Prober::Result> Prober::judge(std::optional<Outcome> outcome, const std::function<Point()>& point) {
  if (outcome && is_same_way(*outcome)) {
    failure_ = Failure{point(), std::move(*outcome)};
    return Result::fails;
  }
  if (!outcome || !is_executed(outcome->status) || is_failure(outcome->status)) return Result::unknown;
  return std::nullopt;
}

std::optional<Failure> Prober::confirm(const Point& point) {
  worker_->restart();
  const int64_t start = steady_nanoseconds();
  auto outcome = run(point, patient_);
  if (!restart_seconds_ && symptom_ != Symptom::hang) {
    restart_seconds_ = static_cast<double>(steady_nanoseconds() - start) / 1e9;
    quick_.limit.seconds = std::min(patient_.limit.seconds, 0.5 + 10 * *restart_seconds_);
  }
  if (!outcome || !is_same_way(*outcome)) return std::nullopt;
  ends_worker_ = worker_->is_fresh();
  return Failure{point, std::move(*outcome)};
}

bool Prober::fails_only_at_first(const Point& point) {
  if (ends_worker_ || symptom_ == Symptom::hang) return false;
  constexpr int processes = 3;
  for (int i = 0; i < processes; ++i) {
    if (i > 0 && !confirm(point)) return false;
    const auto again = run(point, patient_);
    if (!again || again->status != Status::pass) return false;
  }
  return true;
}

Prober::Result Prober::test(const Point& point, int least_draws) {
  const bool is_spoken_for = std::ranges::any_of(others_, [&](const Cause& other) {
    const bool is_costly = other.smallest.outcome.ends_worker() || other.symptom() == Symptom::hang;
    return other.is_confirmed && (is_costly || is_same_way(other.smallest.outcome)) &&
           other.explains(point, other.symptom());
  });
  if (is_spoken_for || !has_time()) return Result::unknown;

  if (const auto result = judge(run(point, quick_), [&] { return point; })) return *result;
  const auto draw = draw_option(point);
  if (!draw) return Result::passes;

  std::vector<int64_t> draws(
      std::min(is_cheap(point) ? std::max(draws_, least_draws) : draws_, affordable_draws(point)));
  std::iota(draws.begin(), draws.end(), 0);
  draws.erase(draws.begin() + std::clamp<int64_t>(std::get<int64_t>(point[*draw]), 0, std::ssize(draws) - 1));
  for (size_t tried = 0; tried < draws.size();) {
    // A small case takes far less time than its journey to the worker, so its draws travel together.
    const size_t together = is_cheap(point) && !prelude_ ? std::min(draws.size() - tried, 8 + 4 * tried) : 1;
    if (tried >= usual_draws && !has_time()) return Result::unknown;
    auto outcomes = run_draws(point, *draw, std::span(draws).subspan(tried, together));
    for (size_t i = 0; i < together; ++i, ++tried) {
      if (i == outcomes.size()) return Result::unknown;
      if (const auto result = judge(std::move(outcomes[i]), [&] { return *point.with(*draw, draws[tried]); }))
        return *result;
    }
  }
  return can_clear(point) ? Result::passes : Result::unknown;
}

int Prober::affordable_draws(const Point& point) const {
  if (!is_cheap(point)) return std::max(8, static_cast<int>(2e6 * point.function().sweep.probing / point.elements()));
  if (prelude_) return usual_draws;
  const double draws = 1e6 * point.function().sweep.probing / (point.elements() + 100);
  return std::clamp(static_cast<int>(draws), usual_draws, most_draws);
}

// With fewer draws, over one failing case in a hundred would pass, and a rule would be fitted to chance.
bool Prober::can_clear(const Point& point) const { return 3 * affordable_draws(point) >= 2 * draws_; }

bool Prober::is_too_rare_for(const Point& point) const { return draws_ > usual_draws && !can_clear(point); }

bool Prober::calibrate(const Point& failing) {
  const auto draw = draw_option(failing);
  if (!draw) return false;
  const int enough_failures = std::max(2, static_cast<int>(16 * effort()));
  int failures = 0;
  int tried = 0;
  for (; failures < enough_failures && tried < usual_draws && has_time(); ++tried) {
    const auto outcome = run(*failing.with(*draw, int64_t{most_draws + tried}), quick_);
    failures += outcome && is_same_way(*outcome) ? 1 : 0;
  }
  // A rare failure takes many more draws to measure.
  while (failures < enough_failures && tried < affordable_draws(failing) && has_time()) {
    std::vector<int64_t> draws(usual_draws);
    std::iota(draws.begin(), draws.end(), most_draws + tried);
    const auto outcomes = run_draws(failing, *draw, draws);
    if (outcomes.empty()) break;
    tried += static_cast<int>(outcomes.size());
    failures += static_cast<int>(std::ranges::count_if(outcomes, [&](const Outcome& one) { return is_same_way(one); }));
  }
  // Enough draws to miss a failing case less than once in a thousand.
  const double rate = std::max(0.5, static_cast<double>(failures)) / std::max(1, tried);
  draws_ = failures == tried ? 1 : 2 + static_cast<int>(std::log(1e-3) / std::log(1 - rate * 0.8));
  return failures < tried;
}

double Prober::effort() const {
  const bool needs_restarts = ends_worker_ || prelude_;
  if (symptom_ == Symptom::hang || (needs_restarts && restart_seconds_.value_or(0) > 0.2)) return 0.05;
  // Where few draws fail, each case that passes must do so many times.
  constexpr int many_draws = 50;
  return std::min(most_effort_, needs_restarts || draws_ > many_draws ? 0.3 : 1);
}

void Prober::start_stage() {
  const double seconds = (symptom_ == Symptom::hang ? 4 : 8) + 20 * std::min(restart_seconds_.value_or(0), 1.0);
  stage_end_ = steady_nanoseconds() + static_cast<int64_t>(seconds * 1e9);
}

}  // namespace ksweep

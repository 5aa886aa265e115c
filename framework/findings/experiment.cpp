#include "findings/experiment.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "findings/call_stack.hpp"
#include "findings/rule_fitting.hpp"
#include "findings/shrinker.hpp"
#include "space/shapes.hpp"
#include "sweep/large_cases.hpp"

namespace ksweep {
namespace {

// The numbers of probes at full effort. A few hundred in all are enough to find the rule of each planted fault in
// tests/families/blas/planted_faults_test.cpp, which is the test of any change here.
constexpr double listed_values = 16;  // of an option that is not a size
constexpr double nearby_sizes = 24;
constexpr double large_sizes = 12;
constexpr double shape_changes = 80;
constexpr double random_cases = 200;
constexpr double cases_inside_rule = 100;  // in each round of testing a rule
constexpr double cases_outside_condition = 20;

bool is_size(const Option& option) { return option.role == Role::size || option.role == Role::bandwidth; }

size_t passing_inside(const Rule& rule, std::span<const Sample> samples) {
  return std::ranges::count_if(samples,
                               [&](const Sample& sample) { return !sample.fails && holds(rule, sample.point); });
}

}  // namespace

Experiment::Experiment(Prober& prober, Cause& cause, const Point& origin)
    : prober_(&prober), cause_(&cause), anchor_(cause.smallest.point), origin_(origin), rng_{anchor_.values().size()} {
  for (size_t option = 0; option < anchor_.options().size(); ++option) {
    auto values = legal_walk(anchor_.function(), option);
    std::erase_if(values, [&](const Value& value) { return !is_informative(option, value); });
    if (std::ranges::count(values, anchor_[option]) == 0) values.push_back(anchor_[option]);
    random_.emplace_back(anchor_.options()[option], std::move(values));
  }
}

// Some values hide any fault, and would only add "and M >= 1 and alpha is not 0" to every rule.
bool Experiment::is_informative(size_t option, const Value& value) const {
  const Option& described = anchor_.options()[option];
  if (value == anchor_[option]) return true;
  if (described.role == Role::draw || described.role == Role::shape || described.is_derived()) return false;
  if (described.role == Role::guard && prober_->avoids(value)) return false;
  return !hides_faults(anchor_, option, value);
}

size_t Experiment::scaled(double count) const { return static_cast<size_t>(std::ceil(count * prober_->effort())); }

std::vector<Value> Experiment::neighbours(size_t option) const {
  std::vector<Value> values = random_[option].values();
  if (!is_size(anchor_.options()[option])) {
    const bool is_enumerated = anchor_.options()[option].kind == Kind::choice;
    if (!is_enumerated) values.resize(std::min(values.size(), 2 + scaled(listed_values)));
    return values;
  }
  const int64_t size = std::get<int64_t>(anchor_[option]);
  std::vector<Value> near;
  // No listed size is near a long one, and each probe is slow.
  if (size > long_size) return {size - 1, size / 2, size + 1, size + 6, size * 3 / 2};

  // The most telling steps come first, since a low effort takes only those.
  for (const int64_t step :
       {-1, 1, 2, 3, 4, 8, 16, 32, -2, 5, 6, 7, 12, 24, 64, -4, 9, 10, 11, 13, 14, 15, -3, -8, 17, 20, 28, 48, 128}) {
    if (size + step > 0 && near.size() < 8 + scaled(nearby_sizes)) near.emplace_back(size + step);
  }
  // A GPU's kernel is often wrong at every size but those that fill its wide tiles.
  for (int64_t tile = 32; tile <= 256 && prober_->restarts_slowly(); tile *= 2)
    near.emplace_back(size + tile - size % tile);
  for (size_t i = 0; i < scaled(large_sizes); ++i)
    near.push_back(values[values.size() - 1 - i * values.size() / 3 / scaled(large_sizes)]);
  return near;
}

void Experiment::try_point(const std::optional<Point>& point) {
  const double affordable_operations = 2e7 * std::pow(anchor_.function().sweep.probing, 2);
  constexpr double affordable_elements = 1e6;
  if (!point || point->operations() > affordable_operations + 4 * anchor_.operations() ||
      padded_elements(*point) > affordable_elements + 4 * padded_elements(anchor_)) {
    return;
  }
  auto& evidence = cause_->evidence;
  if (std::ranges::count(evidence, *point, &Sample::point) > 0) return;
  constexpr int draws_before_passing = 3;
  const auto result = prober_->test(*point, draws_before_passing);
  if (result == Prober::Result::unknown) return;
  evidence.push_back({*point, result == Prober::Result::fails, std::max(draws_before_passing, prober_->draws())});
  if (result == Prober::Result::passes || !prober_->failure().outcome.error) return;
  ++bounded_failures_;
  slight_failures_ += prober_->failure().is_slight() ? 1 : 0;
}

// An option that shrinking could not return to its default matters to the fault, so these probes come first: without
// them, a rule whose budget ran out would be far too wide. They pass, and so need no restart.
void Experiment::make_each_plain() {
  for (size_t option = 0; option < random_.size(); ++option) {
    const Option& described = anchor_.options()[option];
    if (!is_size(described) && is_informative(option, plain_value(described)))
      try_point(anchor_.with(option, plain_value(described)));
    if (described.role == Role::condition) try_condition(option);
  }
  // A size of 0 is less than any other, which must not pass for "M < N".
  const auto sizes = options_in(cause_->space(), {Role::size});
  if (std::ranges::none_of(sizes, [&](size_t size) { return anchor_[size] == Value(int64_t{0}); })) return;
  for (const int64_t step : {1, 4}) {
    auto values = anchor_.values();
    for (const size_t size : sizes) std::get<int64_t>(values[size]) += step;
    try_point(Point::from_values(anchor_.function(), values));
  }
}

// A condition may matter even at its default, as when the library uses threads unless it is told not to. From then on
// it keeps the anchor's value, unless it made a difference and its other values are cheap.
void Experiment::try_condition(size_t option) {
  const Option& described = anchor_.options()[option];
  const auto is_dear = [&](const Value& value) { return value != anchor_[option] && is_costly(described, value); };
  auto values = random_[option].values();
  std::erase_if(values, is_dear);
  for (const auto& value : values) try_point(anchor_.with(option, value));
  const bool is_alike = std::ranges::none_of(
      cause_->evidence, [&](const Sample& sample) { return !sample.fails && sample.point[option] != anchor_[option]; });
  for (const auto& value : is_alike ? std::vector<Value>{} : random_[option].values())
    try_point(anchor_.with(option, value));

  random_[option] = RandomValues(described, is_alike ? std::vector{anchor_[option]} : values);
}

// Where a crash is so dear that few probes can be made, those come first that most often pass, which costs nothing:
// with another guard, and with a size that fills a kernel's tiles.
void Experiment::try_guards_and_tiles() {
  for (const size_t guard : options_in(cause_->space(), {Role::guard})) {
    for (const auto& value : random_[guard].values()) try_point(anchor_.with(guard, value));
  }
  constexpr int64_t widest = 128;
  for (const size_t size : options_in(cause_->space(), {Role::size})) {
    const int64_t base = std::get<int64_t>(anchor_[size]) / widest * widest;
    for (int64_t tile = widest; tile > 0; tile /= 2) {
      const size_t before = cause_->evidence.size();
      try_point(anchor_.with(size, base + 3 * tile));
      if (cause_->evidence.size() == before || cause_->evidence.back().fails) break;
      for (const int64_t tiles : {1, 2}) try_point(anchor_.with(size, base + tiles * tile));
    }
  }
}

void Experiment::vary_one_by_one() {
  // Where failing is costly, an option that has made no difference this often is left alone.
  constexpr double low_effort = 0.2;
  const size_t patience = prober_->effort() < low_effort ? 1 + scaled(20) : std::numeric_limits<size_t>::max();
  for (size_t option = 0; option < random_.size(); ++option) {
    const size_t first = cause_->evidence.size();
    for (const auto& value : neighbours(option)) {
      const auto tried = std::span(cause_->evidence).subspan(first);
      if (tried.size() >= patience && std::ranges::all_of(tried, &Sample::fails)) break;
      try_point(anchor_.with(option, value));
    }
  }
  // A limit on one long size is none on a product, if the other sizes cannot make up for it.
  const auto sizes = options_in(cause_->space(), {Role::size});
  for (const size_t shortened : sizes) {
    auto values = anchor_.values();
    for (const size_t size : sizes)
      std::get<int64_t>(values[size]) += size == shortened ? -1 : 1 + std::get<int64_t>(values[size]) / 8;
    if (is_long(anchor_) && std::get<int64_t>(values[shortened]) > 0)
      try_point(Point::from_values(anchor_.function(), values));
  }
  for (size_t i = 0; anchor_.function().space.shapes != nullptr && i < 8 + scaled(shape_changes); ++i) {
    auto values = anchor_.values();
    anchor_.function().space.shapes->vary(rng_, values);
    try_point(Point::from_values(anchor_.function(), values));
  }
}

void Experiment::vary_shape(std::vector<Value>& values) {
  const Shapes* shapes = anchor_.function().space.shapes;
  if (shapes == nullptr) return;
  if (rng_.one_in(3)) return shapes->draw(rng_, std::vector<bool>(values.size()), std::nullopt, values);
  for (auto changes = rng_.below(4); changes > 0; --changes) shapes->vary(rng_, values);
}

void Experiment::vary_at_random() {
  for (size_t i = 0; i < scaled(random_cases); ++i) {
    auto values = (i % 4 == 3 ? origin_ : anchor_).values();
    for (size_t option = 0; option < values.size(); ++option) {
      const Role role = anchor_.options()[option].role;
      if (role == Role::shape) continue;
      if (role == Role::condition) values[option] = anchor_[option];
      // The origin's Inf or NaN, or its tiny scalar, can hide the fault in a smaller case.
      const bool may_hide = (role == Role::data || role == Role::scalar) && !is_informative(option, values[option]);
      if (rng_.one_in(i % 2 == 0 ? 2 : 4) || may_hide) values[option] = random_[option].draw(rng_);
    }
    vary_shape(values);
    try_point(Point::from_values(anchor_.function(), values));
  }
}

std::optional<Point> Experiment::draw_meeting(const Rule& rule, const Condition* broken) {
  std::vector<Value> values;
  for (const auto& random : random_) values.push_back(random.draw(rng_));
  vary_shape(values);
  // A product of sizes may only stand for one long size, which a case with sizes of equal length shows.
  for (const auto& condition : rule) {
    if (condition.options.size() < 2 || rng_.one_in(2)) continue;
    const auto product = static_cast<double>(std::get<int64_t>(condition.quantity(anchor_)));
    const auto side = static_cast<int64_t>(std::pow(product, 1 / static_cast<double>(condition.options.size()))) + 1;
    for (const size_t option : condition.options) values[option] = side + rng_.between(0, side / 2);
  }
  constexpr int most_repairs = 60;
  for (int repairs = 0; repairs < most_repairs; ++repairs) {
    auto point = Point::from_values(anchor_.function(), values);
    if (!point) return std::nullopt;
    const auto unmet = std::ranges::find_if(
        rule, [&](const Condition& condition) { return condition.holds(*point) == (&condition == broken); });
    if (unmet == rule.end()) return point;
    for (size_t option = 0; option < values.size(); ++option) {
      if (!unmet->involves(option)) continue;
      const Option& described = anchor_.options()[option];
      if (described.is_derived()) vary_shape(values);
      values[option] = rng_.one_in(8) ? anchor_[option] : random_[option].draw(rng_);
      if (is_size(described) && rng_.one_in(2)) {
        const int64_t size = std::get<int64_t>(anchor_[option]);
        values[option] = rng_.one_in(2) ? size + 8 * rng_.between(0, 8)
                                        : rng_.between(std::max<int64_t>(1, size - 8), 2 * size + 40);
      }
    }
  }
  return std::nullopt;
}

// A case that passed before the failure was known to be so rare may only have been lucky, so it is tried again.
Rule Experiment::fit(std::span<const Point> anchors) {
  std::vector<Point> doubtful;
  std::erase_if(cause_->evidence, [&](const Sample& sample) {
    const bool is_doubtful = !sample.fails && 2 * sample.draws < prober_->draws() && prober_->has_budget();
    if (is_doubtful) doubtful.push_back(sample.point);
    return is_doubtful;
  });
  for (const auto& point : doubtful) try_point(point);
  return fit_rule(anchors, cause_->evidence);
}

Rule Experiment::fit_and_test(std::span<const Point> anchors) {
  auto& evidence = cause_->evidence;
  Rule rule = fit(anchors);
  constexpr int most_rounds = 5;
  for (int round = 0; round < most_rounds && prober_->has_budget(); ++round) {
    const size_t old_count = evidence.size();
    for (size_t i = 0; i < scaled(cases_inside_rule); ++i) try_point(draw_meeting(rule, nullptr));
    for (const auto& condition : rule) {
      for (size_t i = 0; i < 4 + scaled(cases_outside_condition); ++i) try_point(draw_meeting(rule, &condition));
    }
    const auto fresh = std::span(evidence).subspan(old_count);
    if (std::ranges::all_of(fresh, [&](const Sample& sample) { return sample.fails == holds(rule, sample.point); }))
      break;
    const auto refuted = texts_of(rule, cause_->space());
    rule = fit(anchors);
    if (texts_of(rule, cause_->space()) == refuted) break;
  }
  return rule;
}

void Experiment::run() {
  prober_->start_stage();
  cause_->depends_on_values = prober_->calibrate(anchor_);
  cause_->evidence = {{anchor_, true}};
  if (origin_ != anchor_) cause_->evidence.push_back({origin_, true});
  make_each_plain();
  if (cause_->symptom() == Symptom::crash && prober_->effort() <= Prober::least_effort && !is_long(anchor_))
    try_guards_and_tiles();
  vary_one_by_one();
  vary_at_random();
  cause_->rule = fit_and_test({&anchor_, 1});
  // Precision was lost if nine in ten of the errors are slight.
  constexpr size_t enough_to_tell = 8;
  cause_->is_slight = bounded_failures_ >= enough_to_tell && slight_failures_ * 10 >= bounded_failures_ * 9;
  if (cause_->depends_on_values) drop_lucky_conditions();
}

// Where chance decides which cases fail, a rule is fitted to that too. So a condition stays only if several cases that
// break it alone were seen to pass, and hardly any to fail.
void Experiment::drop_lucky_conditions() {
  Rule& rule = cause_->rule;
  const auto is_luck = [&](const Condition& condition) {
    const Option& option = cause_->option_of(condition);
    if (option.role == Role::condition || option.picks_values || (option.role == Role::flag && !cause_->is_slight))
      return false;
    int passing = 0;
    int failing = 0;
    for (const auto& sample : cause_->evidence) {
      const auto breaks_it_alone = [&](const Condition& other) {
        return other.holds(sample.point) != (&other == &condition);
      };
      if (std::ranges::all_of(rule, breaks_it_alone)) ++(sample.fails ? failing : passing);
    }
    return passing < 4 + 10 * failing;
  };
  for (auto lucky = std::ranges::find_if(rule, is_luck); lucky != rule.end();
       lucky = std::ranges::find_if(rule, is_luck))
    rule.erase(lucky);
}

bool Experiment::merge_into(Cause& other) {
  if (!are_at_one_place(other.smallest.outcome, cause_->smallest.outcome)) return false;
  const Cause alone = *cause_;
  auto& evidence = cause_->evidence;
  evidence.insert(evidence.end(), other.evidence.begin(), other.evidence.end());
  // Everything that either rule explained must stay explained.
  std::vector<Point> anchors{other.smallest.point, anchor_};
  for (const auto& sample : evidence) {
    if (sample.fails && (holds(alone.rule, sample.point) || holds(other.rule, sample.point)))
      anchors.push_back(sample.point);
  }
  const size_t tolerated = passing_inside(alone.rule, evidence) + passing_inside(other.rule, evidence);
  if (passing_inside(fit_rule(anchors, evidence), evidence) <= tolerated) {
    prober_->start_stage();
    Rule rule = fit_and_test(anchors);
    if (passing_inside(rule, evidence) <= passing_inside(alone.rule, evidence) + passing_inside(other.rule, evidence)) {
      other.rule = std::move(rule);
      other.evidence = std::move(evidence);
      other.depends_on_values &= alone.depends_on_values;
      if (is_smaller(anchor_, other.smallest.point)) other.smallest = alone.smallest;
      return true;
    }
  }
  *cause_ = alone;
  return false;
}

}  // namespace ksweep

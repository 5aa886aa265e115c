#include "findings/cause.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <set>

#include "findings/call_stack.hpp"
#include "findings/magnitude.hpp"
#include "function/problem.hpp"
#include "sweep/condition_chooser.hpp"
#include "sweep/large_cases.hpp"
#include "sweep/random_values.hpp"

namespace ksweep {
namespace {

// A solver must scale such inputs, so a sweep treats them as it does ordinary ones, but few users have them.
bool has_extreme_scale(const Point& point) {
  for (size_t i = 0; i < point.values().size(); ++i) {
    const auto kind = point.options()[i].picks_values ? to_text(point[i]) : "";
    if (kind == "huge" || kind == "tiny" || kind == "subnormal") return true;
  }
  return false;
}

std::vector<int64_t> sorted_sizes(const Point& point) {
  std::vector<int64_t> sizes;
  for (const size_t option : options_in(point.function().space, {Role::size, Role::bandwidth, Role::derived_size})) {
    sizes.push_back(std::get<int64_t>(point[option]));
  }
  std::ranges::sort(sizes, std::greater{});
  return sizes;
}

// What must be out of the ordinary for the failure, apart from flags and sizes. Operands swap places when a call is
// transposed, so a leading dimension, increment or offset counts only as its role.
std::set<std::string> triggers(const Cause& cause, std::initializer_list<Role> roles) {
  std::set<std::string> found;
  const auto& options = cause.space().options;
  for (const size_t i : options_in(cause.space(), roles)) {
    // A property of the shape that survived shrinking matters, even if the rule found other words for it.
    const bool matters =
        options[i].is_derived()
            ? options[i].kind == Kind::choice
            : std::ranges::any_of(cause.rule, [&](const Condition& condition) { return condition.involves(i); });
    if (!matters || cause.smallest.point[i] == plain_value(options[i])) continue;
    const bool counts_by_name = options[i].role == Role::scalar || options[i].role == Role::extra ||
                                options[i].role == Role::backend || options[i].role == Role::condition ||
                                options[i].is_derived();
    found.insert(counts_by_name ? options[i].name : fmt::to_string(static_cast<int>(options[i].role)));
  }
  return found;
}

// The moduli in the conditions on sizes, with 0 for a limit and -1 for sizes that are compared or multiplied.
std::set<int64_t> size_patterns(const Cause& cause) {
  std::set<int64_t> patterns;
  for (const auto& condition : cause.rule) {
    const Role role = cause.option_of(condition).role;
    if (role != Role::size && role != Role::bandwidth && role != Role::derived_size) continue;
    patterns.insert(condition.other || condition.options.size() > 1 ? -1 : condition.modulus);
  }
  return patterns;
}

bool holds_for_roles(const Cause& cause, const Point& point, std::initializer_list<Role> roles) {
  return std::ranges::all_of(cause.rule, [&](const Condition& condition) {
    return std::ranges::count(roles, cause.option_of(condition).role) == 0 || condition.holds(point);
  });
}

// A library has code of its own for a scalar of 0, so a fault there is not one that needs another value of it.
bool differ_by_a_zero(const Cause& left, const Cause& right) {
  const auto rules_out = [](const Cause& cause, const Cause& other, size_t option) {
    return std::ranges::any_of(cause.rule, [&](const Condition& condition) {
      return condition.involves(option) && !condition.holds(other.smallest.point);
    });
  };
  return std::ranges::any_of(options_in(left.space(), {Role::scalar}), [&](size_t option) {
    const Value zero = Scalar(0);
    return (left.smallest.point[option] == zero || right.smallest.point[option] == zero) &&
           rules_out(left, right, option) && rules_out(right, left, option);
  });
}

bool have_like_sizes(const Cause& left, const Cause& right) {
  const auto left_sizes = sorted_sizes(left.smallest.point);
  const auto right_sizes = sorted_sizes(right.smallest.point);
  if (left_sizes == right_sizes) return true;
  const auto left_patterns = size_patterns(left);
  const auto right_patterns = size_patterns(right);
  if (left_patterns.contains(-1) && right_patterns.contains(-1)) return true;
  const auto [small, large] = std::minmax(left_sizes[0], right_sizes[0]);
  return large <= 2 * small + 2 && left_patterns == right_patterns;
}

// If a function has no exact data, an error shows only where it exceeds the bound. That differs for each kind of data,
// and fades as sizes grow, so one fault gives several ragged rules.
bool are_one_inexact_fault(const Cause& left, const Cause& right) {
  const auto data = options_in(left.space(), {Role::data});
  if (data.empty() || !left.space().options[data[0]].extreme_kinds.empty() || left.symptom() != Symptom::wrong_value ||
      right.symptom() != Symptom::wrong_value || left.smallest.outcome.trait != right.smallest.outcome.trait)
    return false;
  const auto is_edge_of = [](const Cause& edge, const Cause& main) {
    const auto has_faded = [&](const Condition& condition) {
      return condition.relation == Condition::Relation::at_most && !condition.holds(edge.smallest.point);
    };
    return edge.smallest.outcome.error.value_or(HUGE_VAL) < 2 || std::ranges::any_of(main.rule, has_faded) ||
           (main.has_rule() && holds(main.rule, edge.smallest.point));
  };
  if (is_edge_of(left, right) || is_edge_of(right, left)) return true;
  if (sorted_sizes(left.smallest.point).empty()) return false;
  const std::array sizes{sorted_sizes(left.smallest.point)[0], sorted_sizes(right.smallest.point)[0]};
  const auto [small, large] = std::ranges::minmax(sizes);
  const auto roles = {Role::offset, Role::extra, Role::backend, Role::condition};
  const auto one = triggers(left, roles);
  const auto other = triggers(right, roles);
  return large <= 2 * small + 2 && (small > 16 || one == other || std::ranges::find_first_of(one, other) != one.end());
}

bool share_a_condition_on_sizes(const Cause& left, const Cause& right) {
  const auto others = texts_of(right.rule, right.space());
  return std::ranges::any_of(left.rule, [&](const Condition& condition) {
    return left.option_of(condition).role == Role::size &&
           std::ranges::count(others, texts_of({condition}, left.space())[0]) > 0;
  });
}

bool are_one_fault_with_two_symptoms(const Cause& left, const Cause& right) {
  const auto is_about_memory = [](const Cause& cause) {
    const Outcome& outcome = cause.smallest.outcome;
    if (outcome.symptom == Symptom::crash) return !outcome.operand.empty() || outcome.reason.starts_with("SIGSEGV");
    return outcome.symptom == Symptom::wrong_value ||
           (outcome.symptom == Symptom::stray_write && outcome.operand != heap_operand);
  };
  if (!is_about_memory(left) || !is_about_memory(right)) return false;
  const auto roles = {Role::scalar, Role::increment, Role::backend, Role::condition};
  if (triggers(left, roles) != triggers(right, roles)) return false;
  const auto& operand = left.smallest.outcome.operand;
  if (!operand.empty() && operand == right.smallest.outcome.operand) return true;
  if (left.needs_special_values() != right.needs_special_values()) return false;
  const auto meets = [](const Cause& cause, const Cause& other, std::initializer_list<Role> among) {
    return holds_for_roles(cause, other.smallest.point, among);
  };
  const auto shape = {Role::flag, Role::size, Role::bandwidth};
  if (meets(left, right, shape) && meets(right, left, shape)) return true;
  // A wrong index gives a wrong value where it stays inside the operand, and a crash where it does not.
  const auto layout = {Role::leading_dimension, Role::increment, Role::offset};
  const auto small = [](const Cause& cause) { return sorted_sizes(cause.smallest.point).front() <= 4; };
  const bool has_sizes = !sorted_sizes(left.smallest.point).empty();
  const bool share_layout = !triggers(left, layout).empty() && triggers(left, layout) == triggers(right, layout);
  const bool compares_sizes = size_patterns(left).contains(-1) || size_patterns(right).contains(-1);
  return has_sizes && (share_layout || (compares_sizes && small(left) && small(right)));
}

}  // namespace

// Bounds are some ten units of roundoff, so this is an error of a few parts in a hundred, or single precision where
// double was asked for.
bool Failure::is_slight() const {
  return outcome.error && *outcome.error > 1 && *outcome.error < std::ldexp(1.0, point.digits() - 9);
}

bool Failure::has_extreme_data() const {
  for (size_t i = 0; i < point.values().size(); ++i) {
    if (is_extreme(point.options()[i], point[i])) return true;
  }
  return false;
}

bool Failure::has_undefined_result() const {
  thread_local Problem problem;
  problem.resolve(point.function(), point.to_case());
  return problem.has_undefined_result();
}

bool Failure::writes_astray_on_nonfinite() const {
  return severity() == Severity::stray_write && has_undefined_result();
}

bool Failure::exits() const {
  return outcome.ends_worker() && outcome.reason.find(" exit status ") != std::string::npos;
}

Severity Failure::severity() const {
  const OptionSpace& space = point.function().space;
  const auto illegal = space.find("illegal");
  if (outcome.symptom == Symptom::unchecked_argument ||
      (illegal && point[*illegal] != space.options[*illegal].default_value))
    return Severity::illegal_argument;
  // A wrong map shows that some output is not empty, as C need not be when K is 0.
  const bool is_empty = !outcome.map && std::ranges::any_of(options_in(space, {Role::size}), [&](size_t size) {
    return point[size] == space.options[size].trivial;
  });
  switch (outcome.symptom) {
    case Symptom::wrong_value:
      if (!outcome.trait.empty()) return Severity::trait;
      return is_empty                                         ? Severity::empty_problem
             : has_extreme_data() || has_extreme_scale(point) ? Severity::extreme_data
                                                              : Severity::wrong_answer;
    case Symptom::crash:
      if (outcome.ends_worker()) return Severity::crash;
      if (harm_of(outcome.reason) == Harm::write) return Severity::stray_write;
      return is_empty ? Severity::empty_problem : Severity::stray_read;
    case Symptom::stray_write: return Severity::stray_write;
    case Symptom::refusal: return is_empty ? Severity::empty_problem : Severity::refusal;
    case Symptom::hang: return Severity::hang;
    default: return Severity::side_effect;
  }
}

bool Cause::rule_names(Role role) const {
  return std::ranges::any_of(rule, [&](const Condition& condition) { return option_of(condition).role == role; });
}

bool Cause::needs_special_values() const {
  return std::ranges::any_of(rule, [&](const Condition& condition) {
    const Option& option = option_of(condition);
    if (!option.picks_values) return false;
    const auto plain = smallest.point.with(condition.options[0], plain_value(option));
    return !plain || !condition.holds(*plain);
  });
}

bool Cause::is_too_frequent() const {
  // Chance alone can give a rare fault a few more failures.
  constexpr double spare_failures = 5;
  return static_cast<double>(count) > allowed_frequency * static_cast<double>(count + passed) + spare_failures;
}

// If one sweep meets no such case, another meets over ten only one time in a thousand.
bool is_rare(uint64_t failures, uint64_t cases) { return failures <= std::min(10 + cases / 1000, cases / 20); }

bool Cause::is_expected() const {
  if (known != nullptr) return known->excuses && worsening.empty() && !is_too_frequent();
  // What is skipped for a fault that few inputs have would mostly have passed.
  return resembles_entry && is_rare(count + (depends_on_values ? 0 : skipped), passed);
}

bool Cause::explains(const Failure& failure) const {
  return has_rule() && failure.outcome.symptom == symptom() && holds(rule, failure.point) &&
         !are_in_two_routines(failure.outcome, smallest.outcome);
}

bool has_passed_checks(const Outcome& outcome, const Function& function) {
  return outcome.status == Status::pass || (outcome.status == Status::unchecked && function.has_only_contract);
}

bool hides_faults(const Point& failing, size_t option, const Value& value) {
  const Option& described = failing.options()[option];
  if (value == failing[option]) return false;
  if (value == described.trivial) return true;
  if (described.role == Role::increment) return value == Value(int64_t{0});
  if (described.role == Role::data)
    return value == described.any_extreme_kind ||
           (!is_extreme(described, failing[option]) && is_extreme(described, value));
  if (described.role != Role::scalar) return false;
  const double real = std::get<Scalar>(value).real();
  return real != std::round(real) && std::abs(real - std::round(real)) < 0.01;  // nearly 0 or 1
}

bool is_costly(const Option& option, const Value& value) {
  return option.role == Role::condition && value != option.default_value &&
         (std::ranges::count(option.costly_values, value) > 0 ||
          std::ranges::count(Registered<ConditionChooser>::all(), option.name, &ConditionChooser::option) > 0);
}

Point called_once(Point point) {
  for (size_t i = 0; i < point.values().size(); ++i) {
    const Option& option = point.options()[i];
    if (option.kind == Kind::choice && is_costly(option, point[i]))
      point = point.with(i, option.default_value).value_or(point);
  }
  return point;
}

bool is_long(const Point& point) { return padded_elements(point) > 2e4; }

bool is_smaller(const Point& left, const Point& right) {
  const auto rank = [](const Point& point) {
    auto sizes = sorted_sizes(point);
    sizes.insert(sizes.begin(), std::accumulate(sizes.begin(), sizes.end(), int64_t{0}));
    return sizes;
  };
  return rank(left) < rank(right);
}

bool are_one_fault(const Cause& left, const Cause& right) {
  if (left.smallest.writes_astray_on_nonfinite() && right.smallest.writes_astray_on_nonfinite()) return true;
  if (are_in_two_routines(left.smallest.outcome, right.smallest.outcome)) return false;
  const bool same_symptom = left.symptom() == right.symptom();
  // State that outlives a call strikes the cases that make many calls too.
  const auto shows_in = [](const Cause& state, const Cause& other) {
    return (state.repeats == Repeats::after_others || state.repeats == Repeats::sometimes) &&
           called_once(other.smallest.point) != other.smallest.point;
  };
  if (same_symptom && (shows_in(left, right) || shows_in(right, left))) return true;
  // A write past a block from malloc leads to crashes in later calls, and to the allocator's complaints.
  const auto follows_from = [](const Cause& crash, const Cause& damage) {
    return damage.smallest.outcome.operand == heap_operand && crash.symptom() == Symptom::crash &&
           !crash.smallest.exits() &&
           (crash.repeats == Repeats::after_others || crash.repeats == Repeats::sometimes ||
            crash.repeats == Repeats::in_a_race || !crash.smallest.outcome.printed.empty());
  };
  if (follows_from(left, right) || follows_from(right, left)) return true;
  // One race can cause any symptom.
  if (left.repeats == Repeats::in_a_race || right.repeats == Repeats::in_a_race) return left.repeats == right.repeats;

  if (are_one_inexact_fault(left, right)) return true;
  const auto& operand = left.smallest.outcome.operand;
  if (same_symptom && !operand.empty() && operand == right.smallest.outcome.operand) return true;
  const auto is_luck_in = [](const Cause& race, const Cause& other) {
    return race.repeats == Repeats::varies && other.depends_on_values;
  };
  if (same_symptom && (is_luck_in(left, right) || is_luck_in(right, left))) return true;
  if (!left.has_rule() || !right.has_rule()) {
    // A damaged heap crashes sooner or later.
    return same_symptom && operand == right.smallest.outcome.operand &&
           (left.symptom() == Symptom::crash || left.has_rule() == right.has_rule());
  }
  if (differ_by_a_zero(left, right)) return false;
  if (left.needs_special_values() && right.needs_special_values() &&
      left.smallest.has_extreme_data() != right.smallest.has_extreme_data())
    return false;
  if (!same_symptom) return are_one_fault_with_two_symptoms(left, right);
  const Outcome& first = left.smallest.outcome;
  const Outcome& second = right.smallest.outcome;
  if (first.trait != second.trait) return false;
  if (!first.trait.empty() || (left.is_slight && right.is_slight)) return true;
  if (left.symptom() == Symptom::refusal && share_a_condition_on_sizes(left, right)) return true;
  // Lost bits spoil exact data too, for some of its values.
  const auto accounts_for = [](const Cause& one, const Cause& two) {
    return one.is_slight && two.depends_on_values && holds_for_roles(one, two.smallest.point, {Role::flag, Role::size});
  };
  if (accounts_for(left, right) || accounts_for(right, left)) return true;

  if (left.symptom() == Symptom::crash && first.operand.empty() && second.operand.empty() && !first.printed.empty() &&
      !second.printed.empty()) {
    return true;  // the allocator's complaints
  }
  // Where the guard matters to a value, it is for the operands' alignment, which sizes and offsets decide together.
  const auto needs_alignment = [](const Cause& cause) {
    return cause.symptom() == Symptom::wrong_value && cause.rule_names(Role::guard);
  };
  if (needs_alignment(left) && needs_alignment(right)) return true;
  const auto roles = {Role::scalar, Role::leading_dimension, Role::offset,           Role::increment, Role::extra,
                      Role::data,   Role::backend,           Role::derived_property, Role::condition};
  auto fewer = triggers(left, roles);
  auto more = triggers(right, roles);
  if (fewer.size() > more.size()) std::swap(fewer, more);
  // A fault that gives NaN on any data, as by multiplying a stale value by 0, gives it in more cases if the data has
  // Inf.
  const auto gives_nan = [](const Cause& cause) {
    return cause.smallest.outcome.reason.find(": got NaN") != std::string::npos;
  };
  const auto is_nonfinite = [](const Cause& cause) {
    return to_text(cause.smallest.point.to_case()).find("-nonfinite") != std::string::npos;
  };
  if (fewer.empty() && more.size() == 1 && gives_nan(left) && gives_nan(right) &&
      is_nonfinite(left) != is_nonfinite(right))
    return true;
  // If one needs all that the other does and more, the rest may only be what makes the fault visible.
  return fewer.empty() ? more.empty() && have_like_sizes(left, right) : std::ranges::includes(more, fewer);
}

bool covers(const Cause& wide, const Cause& narrow) {
  const Outcome& first = wide.smallest.outcome;
  const Outcome& second = narrow.smallest.outcome;
  if (wide.known != nullptr || narrow.known != nullptr || !narrow.has_rule() || wide.is_slight != narrow.is_slight ||
      !are_at_one_place(first, second) || first.trait != second.trait)
    return false;
  if (wide.explains(narrow.smallest)) return true;
  const auto is_shared = [&](const Condition& own) {
    return std::ranges::any_of(wide.rule, [&](const Condition& other) { return other.involves(own.options[0]); });
  };
  if (narrow.rule.empty() || !std::ranges::all_of(narrow.rule, is_shared)) return false;
  Point grown = narrow.smallest.point;
  for (const size_t size : options_in(narrow.space(), {Role::size}))
    grown = grown.with(size, std::max<int64_t>(2, std::get<int64_t>(grown[size]))).value_or(grown);
  return holds(narrow.rule, grown) && wide.explains({grown, second});
}

}  // namespace ksweep

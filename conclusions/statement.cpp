#include "conclusions/statement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "findings/rule_fitting.hpp"
#include "sweep/random_values.hpp"

namespace ksweep {
namespace {

using Claim = Statement::Claim;

// A rule that is right for this share of the cases is stated without reserve.
constexpr double nearly_all = 0.97;
constexpr double enough_cases = 20;  // to measure a share

bool holds_any(const std::vector<Rule>& rules, const Point& point) {
  return std::ranges::any_of(rules, [&](const Rule& rule) { return holds(rule, point); });
}

double count_meeting(const std::vector<Rule>& rules, const std::vector<Point>& points) {
  return static_cast<double>(std::ranges::count_if(points, [&](const Point& one) { return holds_any(rules, one); }));
}

bool admits_real_data(const Condition& condition, const Cause& cause) {
  const Option& option = cause.option_of(condition);
  return option.role == Role::data && std::ranges::any_of(option.walk, [&](const Value& kind) {
           const auto point = cause.smallest.point.with(condition.options[0], kind);
           return kind != plain_value(option) && !is_extreme(option, kind) && point && condition.holds(*point);
         });
}

class StatementMaker {
 public:
  StatementMaker(std::span<const Cause* const> causes, const RunCases& run)
      : causes_(causes), main_(causes[0]), run_(&run), failing_(run.failing) {
    for (const Cause* cause : causes) {
      failing_.push_back(cause->smallest.point);
      for (const auto& sample : cause->evidence) (sample.fails ? failing_ : passing_probes_).push_back(sample.point);
      skipped_ += static_cast<double>(cause->skipped);
      is_access_ |= cause->symptom() == Symptom::crash && !cause->smallest.outcome.operand.empty();
    }
    for (const size_t guard : options_in(main_->space(), {Role::guard})) {
      for (const Point& point : is_access_ ? failing_ : std::vector<Point>{}) guards_.insert(to_text(point[guard]));
    }
    const auto align = main_->space().find("align");
    if (is_access_ && align && main_->smallest.point[*align] == plain_value(main_->space().options[*align]))
      hiding_align_ = align;
    std::ranges::copy_if(run.passing, std::back_inserter(passing_), [&](const Point& one) { return may_show(one); });
    std::erase_if(passing_probes_, [&](const Point& one) { return !may_show(one); });
  }

  Statement make() const {
    Statement own = measured(own_rules());
    if (is_short(own.rules) && count_meeting(own.rules, run_->failing) >= nearly_all * std::ssize(run_->failing) &&
        own.claim != Claim::none) {
      constexpr double most_probes = 0.9;
      own.is_partial = count_meeting(own.rules, failing_) < most_probes * std::ssize(failing_);
      if (own.rules.size() == 1 && !own.is_partial) return own;
      const Statement common = measured(common_rules());
      return common.claim == Claim::always && common.rules.size() == 1 && !common.rules[0].empty() ? common : own;
    }
    Statement common = measured(common_rules());
    // A rare fault with several rules is better told by one of them than by its rate alone.
    constexpr double rare = 0.04;
    if (common.share > rare || !main_->has_rule() || main_->depends_on_values) return common;
    Statement first = measured({shown_rule(*main_)});
    first.is_partial = true;
    return is_short(first.rules) ? first : common;
  }

 private:
  // Whether the option only decides if an access reaches a guard.
  bool places_guard(const Option& option) const {
    return is_access_ && (option.role == Role::guard || (hiding_align_ && option.name == "align"));
  }

  // Without a guard on that side, or with nothing to compute, a case passes whether or not it has the fault.
  bool may_show(const Point& point) const {
    for (const size_t guard : is_access_ ? options_in(main_->space(), {Role::guard}) : std::vector<size_t>{}) {
      if (!guards_.contains(to_text(point[guard]))) return false;
    }
    if (hiding_align_ && point[*hiding_align_] != main_->smallest.point[*hiding_align_]) return false;
    return std::ranges::any_of(causes_, [&](const Cause* cause) {
      for (size_t i = 0; i < point.values().size(); ++i) {
        if (hides_faults(cause->smallest.point, i, point[i])) return false;
      }
      return true;
    });
  }

  // The rule without what tells the reader nothing: the side of the guard, which the symptom names, and the kinds of
  // data that show an access or a small error, if ordinary data shows it too.
  Rule shown_rule(const Cause& cause) const {
    Rule rule = cause.rule;
    const bool is_slight = cause.is_slight && cause.depends_on_values;
    std::erase_if(rule, [&](const Condition& condition) {
      const Option& option = cause.option_of(condition);
      if (option.picks_values && (is_slight || !cause.smallest.outcome.operand.empty()) &&
          !cause.needs_special_values())
        return true;
      return places_guard(option) || (is_slight && admits_real_data(condition, cause));
    });
    return rule;
  }

  // The rules that the diagnoses found, without those whose failures the others cover.
  std::vector<Rule> own_rules() const {
    std::vector<Rule> rules;
    for (const Cause* cause : causes_) {
      if (cause->has_rule()) rules.push_back(shown_rule(*cause));
    }
    const double covered = count_meeting(rules, failing_);
    for (size_t i = rules.size(); i-- > 0;) {
      auto fewer = rules;
      fewer.erase(fewer.begin() + static_cast<ptrdiff_t>(i));
      constexpr double nearly_as_many = 0.99;
      if (count_meeting(fewer, failing_) >= nearly_as_many * covered) rules = std::move(fewer);
    }
    return rules;
  }

  bool is_short(const std::vector<Rule>& rules) const {
    constexpr size_t most_conditions = 7;
    size_t told = 0;
    size_t conditions = 0;
    for (auto rule = rules.begin(); rule != rules.end(); ++rule) {
      if (std::any_of(rules.begin(), rule, [&](const Rule& one) { return are_twins(one, *rule, main_->space()); }))
        continue;
      // Two remainders of one size are what chance gives, and no kernel.
      const auto are_two_remainders = [](const Condition& one, const Condition& next) {
        return one.options == next.options && one.modulus != 0 && next.modulus != 0;
      };
      if (std::ranges::adjacent_find(*rule, are_two_remainders) != rule->end()) return false;
      // Whether special values make a result wrong goes by their luck at each size, which a remainder may seem to fit.
      const bool is_by_luck = main_->symptom() == Symptom::wrong_value && main_->needs_special_values();
      if (is_by_luck && rules.size() > 1 && std::ranges::any_of(*rule, &Condition::modulus)) return false;
      ++told;
      conditions += rule->size();
    }
    return told >= 1 && told <= 2 && conditions <= most_conditions;
  }

  Rule common_to(const std::vector<Point>& failing, const Rule& given) const {
    std::vector<Point> passing;
    for (const auto* points : {&passing_, &passing_probes_})
      std::ranges::copy_if(*points, std::back_inserter(passing), [&](const Point& one) { return holds(given, one); });
    // What a failure that comes by chance or after other calls has in common with others may be chance too.
    const bool is_erratic = !main_->has_rule() && !main_->is_only_counted();
    constexpr size_t most_conditions = 3;
    const auto rule_missing = [&](double share) {
      return common_rule(failing, passing, given, most_conditions, share, [&](const Option& option) {
        if (is_erratic) return option.role == Role::condition || option.role == Role::size || option.role == Role::flag;
        return !places_guard(option);
      });
    };
    // It may miss a few failures, but not the one that the reader is shown.
    const Point& shown = main_->smallest.point;
    const Rule rule = rule_missing(1 - nearly_all);
    return holds(rule, shown) || std::ranges::count(failing, shown) == 0 ? rule : rule_missing(0);
  }

  // What all the failures have in common. If that says clearly less, what those have in common that meet a condition,
  // and what the others have. The condition is the order, a stride, or one that a diagnosis has found.
  std::vector<Rule> common_rules() const {
    std::vector<Rule> best{common_to(failing_, main_->repeats == Repeats::varies ? main_->rule : Rule{})};
    constexpr double clearly_fewer = 0.7;
    double fewest = clearly_fewer * count_meeting(best, passing_);
    const auto consider = [&](const Rule& first, const Rule& second) {
      std::array<std::vector<Point>, 2> halves;
      for (const Point& point : failing_) halves.at(holds(first, point) ? 0 : 1).push_back(point);
      if (halves[0].empty() || halves[1].empty()) return;
      std::vector rules{common_to(halves[0], first), common_to(halves[1], second)};
      const double count =
          count_meeting(rules, passing_) * (are_twins(rules[0], rules[1], main_->space()) ? clearly_fewer : 1);
      if (count < fewest && is_short(rules)) std::tie(best, fewest) = std::pair(std::move(rules), count);
    };
    if (const auto order = main_->space().find("order")) {
      const auto& orders = main_->space().options[*order].choices;
      const auto is = [&](const Value& value) { return Rule{{{*order}, Condition::Relation::one_of, {value}}}; };
      if (orders.size() == 2) consider(is(orders[0]), is(orders[1]));
    }
    for (const size_t increment : options_in(main_->space(), {Role::increment}))
      consider({{{increment}, Condition::Relation::none_of, {plain_value(main_->space().options[increment])}}}, {});
    for (const Condition& condition : main_->has_rule() ? shown_rule(*main_) : Rule{}) consider({condition}, {});
    return best;
  }

  Statement measured(std::vector<Rule> rules) const {
    const auto fails_inside = [&](const Point& point) { return holds_any(rules, point) && may_show(point); };
    const double failed = static_cast<double>(std::ranges::count_if(run_->failing, fails_inside));
    const double passed = count_meeting(rules, passing_);
    const bool has_run_enough = failed + passed >= enough_cases;
    const double failures =
        has_run_enough ? failed * run_->cases_per_failing + skipped_ : count_meeting(rules, failing_);
    const double passes =
        has_run_enough ? passed * run_->cases_per_passing : passed + count_meeting(rules, passing_probes_);
    const double share = failures / std::max(1.0, failures + passes);
    const bool by_values = std::ranges::any_of(causes_, &Cause::depends_on_values);
    if ((!has_run_enough || passing_.empty()) && !main_->has_rule()) return {std::move(rules), Claim::none, 0};
    // A probe fails if one of several draws does, so probes cannot show that all inputs fail.
    if (share >= nearly_all && (has_run_enough || !by_values)) return {std::move(rules), Claim::always, 1};
    return {std::move(rules), has_run_enough ? Claim::by_rate : Claim::for_some_inputs, has_run_enough ? share : 0};
  }

  std::span<const Cause* const> causes_;
  const Cause* main_;
  const RunCases* run_;
  std::vector<Point> failing_;  // probes too
  // Those in which the fault could show.
  std::vector<Point> passing_;
  std::vector<Point> passing_probes_;
  std::set<std::string> guards_;        // with which an access was seen
  std::optional<size_t> hiding_align_;  // --align, if a wider one may only have hidden the access
  double skipped_ = 0;
  bool is_access_ = false;
};

}  // namespace

Statement statement_of(std::span<const Cause* const> causes, const RunCases& run) {
  return StatementMaker(causes, run).make();
}

bool are_twins(const Rule& one, const Rule& other, const OptionSpace& space) {
  const auto order = space.find("order");
  const auto order_in = [&](const Rule& rule) {
    const auto named = std::ranges::find_if(rule, [&](const Condition& own) { return order && own.involves(*order); });
    return named == rule.end() ? "" : named->text(space);
  };
  const auto pattern_of = [&](const Rule& rule) {
    std::multiset<std::string> pattern;
    for (const Condition& condition : rule) {
      const Role role = space.options[condition.options[0]].role;
      if (role == Role::flag) continue;
      auto text = fmt::format("{} {}", static_cast<int>(role), condition.modulus);
      if (!condition.other) text += fmt::format(" {}", static_cast<int>(condition.relation));
      for (const auto& value : condition.values) text += " " + to_text(value);
      pattern.insert(text);
    }
    return pattern;
  };
  return !order_in(one).empty() && !order_in(other).empty() && order_in(one) != order_in(other) &&
         pattern_of(one) == pattern_of(other);
}

}  // namespace ksweep

#include "conclusions/cause_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>

#include "base/text.hpp"
#include "findings/magnitude.hpp"
#include "results/condition_wording.hpp"

namespace ksweep {
namespace {

bool is_guard_access(const Cause& cause) {
  return cause.symptom() == Symptom::crash && !cause.smallest.outcome.operand.empty();
}

// "read past the end of x", from reasons such as "SIGSEGV on a read 3 elements past the end of x".
std::string stray_access(std::span<const Cause* const> causes) {
  std::set<std::string> operands;
  std::set<std::string> sides;
  Harm harm = Harm::none;
  bool has_writes = false;
  for (const Cause* cause : causes) {
    if (!is_guard_access(*cause)) continue;
    const std::string& reason = cause->smallest.outcome.reason;
    operands.insert(cause->smallest.outcome.operand);
    const auto names = [&](const char* words) { return reason.find(words) != std::string::npos; };
    sides.emplace(names("past the end of")       ? "past the end of"
                  : names("before the start of") ? "before the start of"
                                                 : "outside");
    if (names(" on an access")) continue;  // far outside, a device does not tell a read from a write
    // The operand and the side are the smallest case's, so the kind of access must be too.
    harm = std::max(harm,
                    names(" on a ") ? harm_of(reason) : std::max(cause->magnitude.harm, cause->allowed_magnitude.harm));
    has_writes |= cause->severity == Severity::stray_write ||
                  (cause->magnitude.harm == Harm::write && !cause->smallest.has_undefined_result());
  }
  return fmt::format("{} {} {}{}",
                     harm == Harm::none   ? "access"
                     : harm == Harm::read ? "read"
                                          : "write",
                     sides.size() == 1 ? *sides.begin() : "outside",
                     prose_list({operands.begin(), operands.end()}, "or"),
                     harm == Harm::read && has_writes ? " (other cases write)" : "");
}

std::string symptom_text(std::span<const Cause* const> causes) {
  const Cause& cause = *causes[0];
  const Outcome& outcome = cause.smallest.outcome;
  std::string text(name_of(cause.symptom()));
  if (is_guard_access(cause)) return stray_access(causes);

  if (cause.symptom() == Symptom::stray_write && !outcome.operand.empty()) return text + " to " + outcome.operand;
  if (cause.symptom() != Symptom::wrong_value || cause.repeats == Repeats::in_a_race) return text;
  if (!outcome.trait.empty()) return fmt::format("trait ({})", outcome.trait);
  if (cause.repeats == Repeats::varies) return "different outputs from the same inputs";
  // Beyond what the narrowest types lose, it is more likely a term that is a little off.
  constexpr double most_lost = 2e-3;
  if (cause.is_slight && cause.magnitude.error.value_or(0) <= most_lost) return text + " (lost precision)";
  return outcome.reason.find(": got NaN") != std::string::npos ? text + " (NaN)" : text;
}

// Empty unless the option has plain words for the values that the rule allows.
std::string plain_words(const Rule& rule, size_t option, const Cause& cause) {
  const Option& described = cause.space().options[option];
  const auto& wordings = Registered<ConditionWording>::all();
  const auto wording = std::ranges::find(wordings, described.name, &ConditionWording::option);
  if (described.role != Role::condition || wording == wordings.end()) return "";
  auto all = described.walk;
  if (std::ranges::count(all, cause.smallest.point[option]) == 0) all.push_back(cause.smallest.point[option]);
  auto failing = all;
  std::erase_if(failing, [&](const Value& value) {
    return std::ranges::any_of(
        rule, [&](const Condition& own) { return own.involves(option) && !own.other && !own.admits(value); });
  });
  return failing.empty() || failing.size() == all.size() ? "" : wording->words_for(failing, all);
}

// "when N >= 32, with 3 or more threads"
std::string rule_text(Rule rule, const Cause& cause) {
  std::vector<std::string> parts;
  for (size_t option = 0; option < cause.space().options.size(); ++option) {
    if (auto words = plain_words(rule, option, cause); !words.empty()) {
      parts.push_back(std::move(words));
      std::erase_if(rule, [&](const Condition& condition) { return condition.involves(option); });
    }
  }
  auto texts = texts_of(rule, cause.space());
  for (size_t i = 0; i < rule.size(); ++i) {
    if (rule[i].options.size() < 2 || !texts[i].ends_with(" <= 0")) continue;
    std::vector<std::string> names;
    for (const size_t size : rule[i].options) names.push_back(cause.space().options[size].name);
    texts[i] = prose_list(names, "or") + " is 0";
  }
  if (!rule.empty()) parts.insert(parts.begin(), fmt::format("when {}", fmt::join(texts, " and ")));
  return fmt::to_string(fmt::join(parts, ", "));
}

// "when N = 0, either when uplo is upper or through CBLAS", for two rules that have conditions in common; else empty.
std::string factored_text(const Rule& one, const Rule& other, const Cause& cause) {
  const auto own = texts_of(one, cause.space());
  const auto others = texts_of(other, cause.space());
  Rule common;
  std::array<Rule, 2> rests;
  for (size_t i = 0; i < one.size(); ++i)
    (std::ranges::count(others, own[i]) > 0 ? common : rests[0]).push_back(one[i]);
  for (size_t i = 0; i < other.size(); ++i) {
    if (std::ranges::count(own, others[i]) == 0) rests[1].push_back(other[i]);
  }
  const auto is_also_in_rest = [&](const Condition& shared) {
    const auto is_alike = [&](const Condition& rest) { return rest.involves(shared.options[0]); };
    return cause.option_of(shared).role == Role::condition &&
           (std::ranges::any_of(rests[0], is_alike) || std::ranges::any_of(rests[1], is_alike));
  };
  // Plain words for a condition of the call need all that a rule says of it.
  if (common.empty() || std::ranges::any_of(common, is_also_in_rest) || rests[0].empty() || rests[1].empty()) return "";
  const auto first = rule_text(rests[0], cause);
  const bool has_list = first.find(" or ") != std::string::npos;
  return fmt::format("{}, either {}{} or {}", rule_text(common, cause), first, has_list ? "," : "",
                     rule_text(rests[1], cause));
}

// Of twins, the one with the main case is told.
std::string rules_text(std::vector<Rule> rules, const Cause& cause) {
  std::stable_partition(rules.begin(), rules.end(),
                        [&](const Rule& rule) { return holds(rule, cause.smallest.point); });
  std::vector<std::string> parts;
  bool has_twin = false;
  for (auto rule = rules.begin(); rule != rules.end(); ++rule) {
    if (std::any_of(rules.begin(), rule, [&](const Rule& one) { return are_twins(one, *rule, cause.space()); })) {
      has_twin = true;
    } else {
      parts.push_back(rule_text(*rule, cause));
    }
  }
  if (rules.size() == 2 && !has_twin) {
    if (auto text = factored_text(rules[0], rules[1], cause); !text.empty()) return text;
  }
  return fmt::format("{}{}", fmt::join(parts, ", or "), has_twin ? ", or transposed in the other order" : "");
}

std::string_view circumstance(const Cause& cause, const Statement& statement) {
  switch (cause.repeats) {
    case Repeats::rarely: return "for a few inputs";
    case Repeats::after_others: return "that depends on earlier calls";
    case Repeats::in_a_race: return "while another thread calls the library";
    case Repeats::sometimes: return "that is intermittent, or depends on earlier calls";
    case Repeats::untried: return statement.claim == Statement::Claim::none ? "whose cause was not looked for" : "";
    default: return cause.is_first_use ? "at first use" : "";
  }
}

}  // namespace

std::string describe(std::span<const Cause* const> causes, const Statement& statement) {
  using Claim = Statement::Claim;
  const Cause& main = *causes[0];
  std::vector<std::string> parts{symptom_text(causes), std::string(circumstance(main, statement))};
  const bool has_rate = statement.claim == Claim::by_rate && parts[1].empty();
  const auto rules = rules_text(statement.rules, main);
  if (statement.claim == Claim::for_some_inputs) parts.emplace_back("for some inputs");
  if (rules.find(parts[1]) != std::string::npos) parts[1].clear();  // a condition says the same
  parts.push_back(rules);
  if (has_rate) {
    const double percent = 100 * statement.share;
    const auto rate = fmt::format("{:.{}f}%", percent, percent >= 1 ? 0 : percent >= 0.1 ? 1 : 2);
    parts.push_back(rules.empty() ? fmt::format("in {} of cases", rate) : fmt::format("({} of such cases)", rate));
  }
  std::erase(parts, "");
  if (parts.size() == 1 && statement.claim == Claim::always) parts.emplace_back("whatever the options");
  auto text = fmt::to_string(fmt::join(parts, " "));
  if (statement.is_partial) text += ", and in some other cases";

  std::set<std::string> others;
  for (const Cause* cause : causes) {
    const bool is_same_write = !main.smallest.outcome.operand.empty() && cause->severity == main.severity;
    if (cause->symptom() != main.symptom() && !is_same_write)
      others.emplace(is_guard_access(*cause) ? name_of(cause->severity) : name_of(cause->symptom()));
  }
  return others.empty() ? text : fmt::format("{} (also as {})", text, prose_list({others.begin(), others.end()}, "or"));
}

std::string describe(const Cause& cause) {
  const std::array causes{&cause};
  return describe(causes, statement_of(causes, {}));
}

}  // namespace ksweep

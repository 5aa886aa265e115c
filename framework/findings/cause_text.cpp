#include "findings/cause_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "sweep/random_values.hpp"

namespace ksweep {
namespace {

// "a read past the end of x", from "SIGSEGV on a read 3 elements past the end of x".
std::string stray_access(const Outcome& outcome) {
  const std::string& reason = outcome.reason;
  const size_t start = reason.find(" on a ");
  // For a fault of the baseline that has not been seen, the reason is its free note.
  if (!reason.starts_with("SIGSEGV on a ") || reason.find(" element") == std::string::npos ||
      !reason.ends_with(" " + outcome.operand))
    return "an access outside " + outcome.operand;
  const size_t count = reason.find_first_of("0123456789", start);
  const size_t side = reason.find(' ', reason.find(" element", start) + 1);
  return reason.substr(start + 4, count - start - 5) + reason.substr(side);
}

std::string symptom_text(const Cause& cause) {
  const Outcome& outcome = cause.smallest.outcome;
  std::string text(name_of(cause.symptom()));
  if (cause.symptom() == Symptom::crash && !outcome.operand.empty()) return text + " on " + stray_access(outcome);
  if (cause.symptom() == Symptom::stray_write && !outcome.operand.empty()) return text + " to " + outcome.operand;
  if (cause.symptom() != Symptom::wrong_value || cause.repeats == Repeats::in_a_race) return text;
  if (!outcome.trait.empty()) return fmt::format("trait ({})", outcome.trait);
  if (cause.is_slight) return text + " (lost precision)";
  return outcome.reason.find(": got NaN") != std::string::npos ? text + " (NaN)" : text;
}

bool names_values(const Rule& rule, const Cause& cause) {
  return std::ranges::any_of(rule, [&](const Condition& condition) { return cause.option_of(condition).picks_values; });
}

// Chance decides whether a small error crosses the bound, and whether a library's own threads collide.
bool fails_by_luck(const Cause& cause) {
  return cause.depends_on_values && (cause.is_slight || cause.rule_names(Role::condition));
}

// A rule is fitted to luck as well. So a condition stays only if several cases that break it alone were seen to pass,
// and hardly any to fail.
Rule without_luck(const Cause& cause) {
  Rule rule = cause.rule;
  const auto is_luck = [&](const Condition& condition) {
    if (cause.option_of(condition).role == Role::condition) return false;
    int passing = 0;
    int failing = 0;
    for (const auto& sample : cause.evidence) {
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
  return rule;
}

bool admits_real_data(const Condition& condition, const Cause& cause) {
  const Option& option = cause.option_of(condition);
  return option.role == Role::data && std::ranges::any_of(option.walk, [&](const Value& kind) {
           const auto point = cause.smallest.point.with(condition.options[0], kind);
           return kind != plain_value(option) && !is_extreme(option, kind) && point && condition.holds(*point);
         });
}

// The rule without the conditions that tell the reader nothing: the side of the guard, which the symptom already names,
// and the kinds of data that show an access or a small error, if ordinary data shows it too.
Rule shown_rule(const Cause& cause) {
  const bool is_access = !cause.smallest.outcome.operand.empty();
  if (!is_access && !fails_by_luck(cause)) return cause.rule;
  Rule rule = is_access ? cause.rule : without_luck(cause);
  const bool shows_with_plain_values = !cause.needs_special_values();
  std::erase_if(rule, [&](const Condition& condition) {
    const Option& option = cause.option_of(condition);
    if (option.picks_values && shows_with_plain_values) return true;
    return is_access ? option.role == Role::guard : admits_real_data(condition, cause);
  });
  return rule;
}

// Whether the second's text would add nothing to the first's.
bool includes_text_of(const Cause& wide, const Cause& narrow) {
  if (!(wide.is_slight || fails_by_luck(wide)) || !wide.has_rule() || !narrow.has_rule() ||
      narrow.symptom() != wide.symptom())
    return false;
  // A rule that was fitted to luck has odd conditions, but its failures lie inside the true rule.
  const Rule rule = shown_rule(wide);
  const auto is_outside = [&](const Sample& sample) {
    return sample.fails && holds(narrow.rule, sample.point) && !holds(rule, sample.point);
  };
  if (!narrow.evidence.empty() && std::ranges::none_of(narrow.evidence, is_outside)) return true;
  if (!fails_by_luck(wide) || !fails_by_luck(narrow)) return false;
  const auto conditions = texts_of(shown_rule(narrow), narrow.space());
  return std::ranges::all_of(texts_of(shown_rule(wide), wide.space()),
                             [&](const std::string& text) { return std::ranges::count(conditions, text) > 0; });
}

std::vector<const Cause*> without_repeats(const std::vector<const Cause*>& causes) {
  std::vector<const Cause*> kept;
  for (const Cause* cause : causes) {
    if (std::ranges::any_of(kept, [&](const Cause* other) { return includes_text_of(*other, *cause); })) continue;
    std::erase_if(kept, [&](const Cause* other) { return includes_text_of(*cause, *other); });
    kept.push_back(cause);
  }
  return kept;
}

// For a cause without a rule: how all its failing calls were made, as in ", when threads >= 3".
std::string shared_conditions(const Cause& cause) {
  Rule rule = cause.seen_values.rule(cause.space());
  std::erase_if(rule, [&](const Condition& condition) { return cause.option_of(condition).role != Role::condition; });
  return rule.empty() ? "" : fmt::format(", when {}", fmt::join(texts_of(rule, cause.space()), " and "));
}

std::string circumstances(const Cause& cause) {
  const auto how = shared_conditions(cause);
  switch (cause.repeats) {
    case Repeats::rarely: return "for a few inputs" + how;
    case Repeats::after_others: return "that depends on earlier calls" + how;
    case Repeats::in_a_race: return "while another thread calls the library" + how;
    case Repeats::sometimes: return "that is intermittent, or depends on earlier calls" + how;
    case Repeats::untried:
      return cause.known != nullptr ? "under some options" : "whose cause was not looked for" + how;
    case Repeats::alone: break;
  }
  const Rule rule = shown_rule(cause);
  const bool depends_on_values =
      cause.depends_on_values || names_values(cause.rule, cause) != names_values(rule, cause);
  const auto conditions = fmt::format("{}", fmt::join(texts_of(rule, cause.space()), " and "));
  std::vector<std::string> parts;
  if (cause.is_first_use) parts.emplace_back("at first use");
  if (depends_on_values) parts.emplace_back("for some inputs");
  if (!conditions.empty()) parts.push_back("when " + conditions);
  return parts.empty() ? "whatever the options" : fmt::to_string(fmt::join(parts, " "));
}

}  // namespace

std::string describe(const std::vector<const Cause*>& causes) {
  constexpr size_t most_told = 2;
  const auto distinct = without_repeats(causes);
  const Cause& main = *distinct[0];
  std::set<std::string> told{circumstances(main)};  // sorted, so that one fault reads alike in every precision
  const auto is_within_main = [&](const Cause& cause) {
    return !main.smallest.outcome.operand.empty() && main.has_rule() && holds(shown_rule(main), cause.smallest.point);
  };
  std::set<std::string> other_symptoms;
  bool has_untold = false;
  for (const Cause* cause : std::span(distinct).subspan(1)) {
    if (cause->symptom() != main.symptom()) {
      other_symptoms.emplace(name_of(cause->symptom()));
    } else if (told.size() < most_told && cause->has_rule() && !is_within_main(*cause)) {
      told.insert(circumstances(*cause));
    } else {
      has_untold = true;
    }
  }
  auto text = fmt::format("{} {}", symptom_text(*causes[0]), fmt::join(told, ", or "));
  if (has_untold) text += ", and in other cases like those";
  if (!other_symptoms.empty())
    text += fmt::format(" (also as {})", prose_list({other_symptoms.begin(), other_symptoms.end()}, "or"));
  return text;
}

}  // namespace ksweep

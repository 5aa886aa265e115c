#include "base/usage_error.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <compare>
#include <numeric>
#include <tuple>

#include "base/text.hpp"

namespace ksweep {
namespace {

constexpr size_t longest_shown = 80;

// Edit distance in which swapping two neighbours is one edit.
size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<size_t> older(to.size() + 1);
  std::vector<size_t> previous(to.size() + 1);
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (size_t i = 1; i <= from.size(); ++i) {
    older.swap(previous);
    previous.swap(row);
    row[0] = i;
    for (size_t j = 1; j <= to.size(); ++j) {
      row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1]) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

// The least is the best suggestion.
struct Likeness {
  bool is_far;
  size_t edits;
  bool starts_apart;
  bool operator<(const Likeness& other) const {
    return std::tie(is_far, edits, starts_apart) < std::tie(other.is_far, other.edits, other.starts_apart);
  }
};

// A typing error changes at most a third of a word.
Likeness likeness(std::string_view given, std::string_view choice) {
  const auto without_dashes = [](std::string_view text) {
    return lower_case(text.substr(std::min(text.size(), text.find_first_not_of('-')), longest_shown));
  };
  const auto typed = without_dashes(given);
  const auto word = without_dashes(choice);
  const auto [shorter, longer] = std::minmax({typed.size(), word.size()});
  const size_t edits = edit_distance(typed, word);
  // An abbreviation, or a word spelt out, is nearer than its missing letters suggest.
  if (shorter >= 3 && (word.starts_with(typed) || typed.starts_with(word)))
    return {false, std::min<size_t>(edits, 2), false};
  return {3 * edits > longer, edits, true};
}

}  // namespace

UsageError::UsageError(std::string_view place, std::string_view message)
    : std::runtime_error(place.empty() ? std::string(message) : fmt::format("{}: {}", place, message)) {}

std::optional<std::string> close_name(std::string_view given, const std::vector<std::string>& choices) {
  if (choices.empty()) return std::nullopt;
  auto nearest =
      *std::ranges::min_element(choices, std::less<>(), [&](const auto& choice) { return likeness(given, choice); });
  return likeness(given, nearest).is_far ? std::nullopt : std::optional(std::move(nearest));
}

std::string unknown_name(std::string_view what, std::string_view given, const std::vector<std::string>& choices) {
  constexpr size_t most_listed = 10;
  auto message = fmt::format("unknown {} '{}'", what, given.substr(0, longest_shown));
  const auto close = close_name(given, choices);
  if (close) message += fmt::format("; did you mean '{}'?", *close);
  if (choices.size() > (close ? 1 : 0) && choices.size() <= most_listed) {
    message += fmt::format(" (choices: {})", fmt::join(choices, ", "));
  }
  return message;
}

}  // namespace ksweep

#include "space/usage_error.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "space/text.hpp"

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

}  // namespace

UsageError::UsageError(std::string_view place, std::string_view message)
    : std::runtime_error(place.empty() ? std::string(message) : fmt::format("{}: {}", place, message)) {}

std::string nearest_name(std::string_view given, const std::vector<std::string>& choices) {
  const auto typed = lower_case(given.substr(0, longest_shown));
  return *std::ranges::min_element(choices, {}, [&](const std::string& choice) {
    const auto word = lower_case(choice);
    // An abbreviation, or a word spelt out, is nearer than its missing letters suggest.
    const bool shares_start = word.starts_with(typed) || typed.starts_with(word);
    const size_t distance = edit_distance(typed, word);
    return std::pair(shares_start ? std::min<size_t>(distance, 2) : distance, !shares_start);
  });
}

std::string unknown_name(std::string_view what, std::string_view given, const std::vector<std::string>& choices) {
  constexpr size_t most_listed = 10;
  auto message = fmt::format("unknown {} '{}'", what, given.substr(0, longest_shown));
  if (choices.empty()) return message;
  message += fmt::format("; did you mean '{}'?", nearest_name(given, choices));
  if (choices.size() > 1 && choices.size() <= most_listed) {
    message += fmt::format(" (choices: {})", fmt::join(choices, ", "));
  }
  return message;
}

}  // namespace ksweep

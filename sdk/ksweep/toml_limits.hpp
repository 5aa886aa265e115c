// For the host and for plugins that read TOML. toml++ limits how deep values nest, but not the parts of a dotted key,
// and overflows its stack on a long one.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string_view>

namespace ksweep {

inline constexpr size_t most_key_parts = 16;
inline constexpr std::string_view long_key_complaint = "a key has more than 16 dotted parts, the limit";

// The place just after the string or comment that starts at `start`.
inline size_t end_of_toml_text(std::string_view text, size_t start) {
  const char mark = text[start];
  if (mark == '#') return std::min(text.size(), text.find('\n', start));
  const std::string_view triple = mark == '"' ? R"(""")" : "'''";
  const auto quote = text.substr(start).starts_with(triple) ? triple : triple.substr(0, 1);
  size_t at = start + quote.size();
  while (at < text.size() && !text.substr(at).starts_with(quote)) at += mark == '"' && text[at] == '\\' ? 2 : 1;
  // A string of several lines may end with quotes of its own.
  return std::min(text.size(), quote == triple ? text.find_first_not_of(mark, at) : at + 1);
}

// The number of the first line that has too long a key.
inline std::optional<size_t> line_of_long_key(std::string_view text) {
  size_t dots = 0;
  for (size_t at = 0; at < text.size();) {
    const char letter = text[at];
    if (letter == '\n' || letter == ',' || letter == '=') dots = 0;
    if (letter == '.' && ++dots == most_key_parts) return 1 + std::ranges::count(text.substr(0, at), '\n');
    at = letter == '#' || letter == '"' || letter == '\'' ? end_of_toml_text(text, at) : at + 1;
  }
  return std::nullopt;
}

}  // namespace ksweep

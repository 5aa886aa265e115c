#include "reports/wrapping.hpp"

#include <algorithm>
#include <cctype>

namespace ksweep {
namespace {

using Pieces = std::vector<std::string_view>;  // of one text, in order

std::string_view from_to(std::string_view first, std::string_view last) {
  return {first.data(), static_cast<size_t>(last.data() + last.size() - first.data())};
}

// The bytes of the first letter or colour code.
size_t first_letter_size(std::string_view text) {
  if (text[0] == '\033') return std::min(text.find('m'), text.size() - 1) + 1;
  size_t size = 1;
  while (size < text.size() && (static_cast<unsigned char>(text[size]) & 0xC0U) == 0x80U) ++size;
  return size;
}

Pieces letters_in(std::string_view text) {
  Pieces letters;
  for (; !text.empty(); text.remove_prefix(letters.back().size()))
    letters.push_back(text.substr(0, first_letter_size(text)));
  return letters;
}

Pieces words_in(std::string_view text, bool minds_quotes = false) {
  Pieces words;
  char quote = 0;
  for (size_t start = 0, i = 0; i <= text.size(); ++i) {
    if (i == text.size() || (text[i] == ' ' && quote == 0)) {
      if (i > start) words.push_back(text.substr(start, i - start));
      start = i + 1;
    } else if (quote != 0) {
      if (text[i] == quote) quote = 0;
    } else if (minds_quotes && (text[i] == '\'' || text[i] == '"')) {
      quote = text[i];
    } else if (minds_quotes && text[i] == '\\' && i + 1 < text.size()) {
      ++i;
    }
  }
  return words;
}

bool looks_like_flag(std::string_view word) {
  return word.starts_with("--") ||
         (word.size() == 2 && word[0] == '-' && std::isalpha(static_cast<unsigned char>(word[1])) != 0);
}

// Words, with each flag joined to its value.
Pieces phrases_in(std::string_view text, bool minds_quotes = false) {
  Pieces phrases;
  bool awaits_value = false;
  for (const auto word : words_in(text, minds_quotes)) {
    if (awaits_value && !looks_like_flag(word)) {
      phrases.back() = from_to(phrases.back(), word);
    } else {
      phrases.push_back(word);
    }
    awaits_value = looks_like_flag(word) && std::isalnum(static_cast<unsigned char>(word.back())) != 0;
  }
  return phrases;
}

Pieces parts_in(std::string_view word) {
  Pieces parts;
  for (; !word.empty(); word.remove_prefix(parts.back().size()))
    parts.push_back(word.substr(0, std::min(word.find_first_of(",/_|&"), word.size() - 1) + 1));
  return parts;
}

template <class Divide>
Pieces divide_wide(const Pieces& pieces, size_t width, Divide divide) {
  Pieces divided;
  for (const auto piece : pieces) {
    const Pieces own = width_of(piece) > width ? divide(piece) : Pieces{piece};
    divided.insert(divided.end(), own.begin(), own.end());
  }
  return divided;
}

// Puts as many pieces on each line as fit.
Pieces filled_lines(const Pieces& pieces, size_t first_width, size_t later_width) {
  Pieces lines;
  for (const auto piece : pieces) {
    if (!lines.empty() && width_of(from_to(lines.back(), piece)) <= (lines.size() == 1 ? first_width : later_width)) {
      lines.back() = from_to(lines.back(), piece);
    } else {
      lines.push_back(piece);
    }
  }
  return lines;
}

size_t widest_of(const Pieces& pieces) {
  size_t widest = 0;
  for (const auto piece : pieces) widest = std::max(widest, width_of(piece));
  return widest;
}

}  // namespace

size_t width_of(std::string_view text) {
  unsigned highest = 0;
  for (const char letter : text) highest |= static_cast<unsigned char>(letter);
  if (highest < 0x80U && text.find('\033') == std::string_view::npos) return text.size();
  size_t width = 0;
  for (; !text.empty(); text.remove_prefix(first_letter_size(text))) {
    const auto first = static_cast<unsigned char>(text[0]);
    // From U+3000 on, most letters are East Asian or pictures, which take two columns.
    width += first == '\033' ? 0 : first >= 0xE3U ? 2 : 1;
  }
  return width;
}

size_t widest_phrase(std::string_view text) { return widest_of(phrases_in(text)); }

size_t widest_word_part(std::string_view text) {
  size_t widest = 0;
  for (const auto word : words_in(text)) {
    if (width_of(word) > widest) widest = std::max(widest, widest_of(parts_in(word)));
  }
  return widest;
}

std::vector<std::string> wrapped(std::string_view text, size_t width, size_t indent) {
  if (width_of(text) <= width) return {std::string(text)};
  const size_t later = width - std::min(indent, width);
  Pieces pieces = divide_wide(phrases_in(text), later, [](std::string_view phrase) { return words_in(phrase); });
  pieces = divide_wide(divide_wide(pieces, later, parts_in), later, letters_in);
  const Pieces lines = filled_lines(pieces, width, later);
  return lines.empty() ? std::vector<std::string>{""} : std::vector<std::string>(lines.begin(), lines.end());
}

std::vector<std::string> wrapped_command(std::string_view lead, std::string_view command, size_t width) {
  if (width_of(lead) + width_of(command) <= width) return {std::string(lead).append(command)};
  constexpr std::string_view continuation = " \\";
  const size_t indent = std::min(lead.find_first_not_of(' '), lead.size()) + 2;
  const auto room_after = [&](size_t used) { return width - std::min(width, used + continuation.size()); };
  const Pieces pieces = divide_wide(phrases_in(command, true), room_after(0),
                                    [](std::string_view phrase) { return words_in(phrase, true); });
  std::vector<std::string> lines;
  for (const auto line : filled_lines(pieces, room_after(width_of(lead)), room_after(indent))) {
    const std::string spaces(std::min(indent, room_after(width_of(line))), ' ');
    if (!lines.empty()) lines.back() += continuation;
    lines.push_back((lines.empty() ? std::string(lead) : spaces) + std::string(line));
  }
  return lines;
}

}  // namespace ksweep

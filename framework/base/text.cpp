#include "base/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cctype>
#include <cstdlib>

#include "base/usage_error.hpp"

namespace ksweep {
namespace {

constexpr std::string_view white_space = " \t\r\n";

}  // namespace

std::string_view trim(std::string_view text) {
  const size_t first = text.find_first_not_of(white_space);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(white_space) - first + 1);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return lower;
}

bool same_letters(std::string_view left, std::string_view right) {
  return std::ranges::equal(left, right,
                            [](unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); });
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
    end = text.find(separator);
    parts.push_back(trim(text.substr(0, end)));
  }
  return parts;
}

std::vector<std::string> shell_words(std::string_view line) {
  std::vector<std::string> words;
  bool in_word = false;
  char quote = 0;
  for (size_t i = 0; i < line.size(); ++i) {
    const char letter = line[i];
    if (quote == 0 && white_space.find(letter) != std::string_view::npos) {
      in_word = false;
      continue;
    }
    if (!in_word && letter == '#') break;
    if (!in_word) words.emplace_back();
    in_word = true;
    if (quote != 0 && letter == quote) {
      quote = 0;
    } else if (quote == 0 && (letter == '\'' || letter == '"')) {
      quote = letter;
    } else if (quote == 0 && letter == '\\' && i + 1 < line.size()) {
      words.back() += line[++i];
    } else {
      words.back() += letter;
    }
  }
  if (quote != 0) throw UsageError("a quotation is not closed");
  return words;
}

std::string shell_quote(std::string_view word) {
  const auto plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("-+_.,:/=@%").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, plain)) return std::string(word);
  return "'" + boost::replace_all_copy(std::string(word), "'", "'\\''") + "'";
}

std::string shell_line(const std::vector<std::string>& words) {
  std::string line;
  for (const auto& word : words) line += (line.empty() ? "" : " ") + shell_quote(word);
  return line;
}

std::string with_home(std::string_view path) {
  const char* home = std::getenv("HOME");
  if (home == nullptr) return std::string(path);
  return boost::replace_all_copy(fmt::format(":{}", path), ":~/", fmt::format(":{}/", home)).substr(1);
}

std::string prose_list(const std::vector<std::string>& items, std::string_view last_joint) {
  if (items.size() < 2) return items.empty() ? "" : items.front();
  return fmt::format("{} {} {}", fmt::join(items.begin(), items.end() - 1, ", "), last_joint, items.back());
}

std::string short_list(std::vector<std::string> items, size_t most) {
  if (const size_t count = items.size(); count > most) {
    items.resize(most);
    items.back() = with_commas(count - most + 1) + " more";
  }
  return prose_list(items, "and");
}

std::string with_commas(unsigned long long number) { return fmt::format("{}", fmt::group_digits(number)); }

std::string counted(unsigned long long number, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(number), noun, number == 1 ? "" : "s");
}

}  // namespace ksweep

#include "tools/geniepim/spreadsheet_text.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/usage_error.hpp"
#include "formats/text_file.hpp"
#include "space/value.hpp"

namespace ksweep::geniepim {

void each_line(const std::string& path, const std::function<void(std::string_view, size_t)>& take) {
  const std::string text = read_text_file(path);
  size_t number = 0;
  for (std::string_view rest = text; !rest.empty();) {
    const auto line = rest.substr(0, rest.find_first_of("\r\n"));
    rest.remove_prefix(line.size());
    rest.remove_prefix(rest.starts_with("\r\n") ? 2 : rest.empty() ? 0 : 1);
    try {
      take(line, ++number);
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("{}:{}", path, number), error.what());
    }
  }
}

char separator_of(std::string_view line) {
  constexpr std::string_view candidates = ",;\t";
  return *std::ranges::max_element(candidates, {}, [&](char mark) { return std::ranges::count(line, mark); });
}

std::vector<std::string> cells_of(std::string_view line, char separator) {
  std::vector<std::string> cells(1);
  bool in_quotes = false;
  for (size_t i = 0; i < line.size(); ++i) {
    if (in_quotes && line.substr(i, 2) == R"("")") {
      cells.back() += line[++i];
    } else if (line[i] == '"' && (in_quotes || trim(cells.back()).empty())) {
      in_quotes = !in_quotes;
    } else if (line[i] == separator && !in_quotes) {
      cells.emplace_back();
    } else {
      cells.back() += line[i];
    }
  }
  if (in_quotes) throw UsageError("a quotation is not closed; a cell must not span lines");
  for (auto& cell : cells) cell = std::string(trim(cell));
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

int64_t parse_whole_number(std::string_view text) {
  if (lower_case(text).find("e+") != std::string::npos)
    throw UsageError(fmt::format("a spreadsheet may have rounded '{}'; write it with all its digits", text));
  const size_t mark = text.find_first_of(".,");
  if (mark == std::string_view::npos) return parse_integer(text);
  const auto fraction = text.substr(mark + 1);
  constexpr size_t group_length = 3;
  if (fraction.size() == group_length && fraction.find_first_not_of("0123456789") == std::string_view::npos)
    throw UsageError(fmt::format("'{}' may have a thousands separator or be a fraction; write only digits", text));
  const bool is_whole = text[mark] == '.' && mark > 0 && fraction.find_first_not_of('0') == std::string_view::npos;
  return parse_integer(is_whole ? text.substr(0, mark) : text);
}

}  // namespace ksweep::geniepim

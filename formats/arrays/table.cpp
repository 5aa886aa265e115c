// A matrix as rows of text: what spreadsheets, NumPy, pandas, R, MATLAB and Julia save or print.
#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/usage_error.hpp"
#include "formats/arrays/array.hpp"

namespace ksweep {
namespace {

using Cells = std::vector<std::string_view>;

bool has_letter(std::string_view text, char letter) { return text.find(letter) != std::string_view::npos; }

bool is_spreadsheet_error(std::string_view line) {
  const auto cell = line.substr(0, line.find_first_of(",; \t\r"));
  return cell == "#N/A" || cell.ends_with('!') || cell.ends_with('?') ||
         (cell.starts_with("####") && line.find_first_of("0123456789") != std::string_view::npos);
}

// A space stands for any run of white space, except that around the sign in "1 + 2i".
Cells cells_of(std::string_view line, char separator) {
  Cells cells;
  bool is_quoted = false;
  size_t start = 0;
  for (size_t at = 0; at <= line.size(); ++at) {
    if (at < line.size() && line[at] == '"') is_quoted = !is_quoted;
    if (at < line.size() && (is_quoted || (line[at] != separator && (separator != ' ' || line[at] != '\t')))) continue;
    auto cell = trim(line.substr(start, at - start));
    start = at + 1;
    if (separator == ' ' && cell.empty()) continue;
    const bool continues = separator == ' ' && !cells.empty() &&
                           (cell == "+" || cell == "-" || cells.back().ends_with(" +") || cells.back().ends_with(" -"));
    if (cell.size() >= 2 && cell.starts_with('"') && cell.ends_with('"')) cell = trim(cell.substr(1, cell.size() - 2));
    if (continues) {
      cells.back() = {cells.back().data(), cell.data() + cell.size()};
    } else {
      cells.push_back(cell);
    }
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

class TableReader {
 public:
  TableReader(std::string_view text, const std::string& path) : text_(text), path_(&path) {}

  Array read() {
    find_lines();
    choose_separator();
    std::erase_if(lines_, [&](const Line& line) { return cells_of(line.text, separator_).empty(); });
    skip_margins();
    const size_t columns = cells_of(lines_[first_row_].text, separator_).size() - first_column_;
    Array array = Array::of({static_cast<int64_t>(lines_.size() - first_row_), static_cast<int64_t>(columns)}, *path_);
    auto element = array.values.begin();
    for (size_t row = first_row_; row < lines_.size(); ++row) {
      const Cells cells = cells_of(lines_[row].text, separator_);
      for (size_t column = first_column_; column < std::min(cells.size(), first_column_ + columns); ++column)
        *element++ = required_number(cells[column], lines_[row], column);
      if (cells.size() == first_column_ + columns) continue;
      fail(lines_[row], fmt::format("this row has {}, but line {} has {}", counted(cells.size(), "cell"),
                                    lines_[first_row_].number, first_column_ + columns));
    }
    std::vector<std::string> left_out;
    if (first_row_ > 0) left_out.push_back(counted(first_row_, "line") + " of headings");
    if (has_row_names_) left_out.emplace_back("a column of row names");
    if (!left_out.empty()) array.remark = "without " + prose_list(left_out, "and");
    return array;
  }

 private:
  struct Line {
    size_t number;
    std::string_view text;
  };

  [[noreturn]] void fail(const Line& line, std::string_view message) const {
    throw UsageError(fmt::format("{}:{}", *path_, line.number), message);
  }

  // A matrix in brackets, as it is typed or printed, may have several rows on a line.
  void find_lines() {
    const bool is_in_brackets = trim(text_).starts_with('[');
    size_t number = 1;
    for (size_t start = 0; start < text_.size();) {
      const size_t end = std::min(text_.find_first_of(is_in_brackets ? "\n;[]" : "\n", start), text_.size());
      const auto line = text_.substr(start, end - start);
      const auto bare = trim(line);
      const bool is_comment = (bare.starts_with('#') && !is_spreadsheet_error(bare)) || bare.starts_with("```") ||
                              bare.starts_with('%') || bare.starts_with("sep=");
      if (!bare.empty() && !is_comment) lines_.push_back({number, line});
      number += end < text_.size() && text_[end] == '\n' ? 1 : 0;
      start = end + 1;
    }
    if (lines_.empty()) throw UsageError(*path_, "it has no numbers");
  }

  // The last line is of numbers, where the first may be a title.
  void choose_separator() {
    const auto last = std::ranges::find_if(lines_.rbegin(), lines_.rend(), [](const Line& line) {
      return line.text.find_first_not_of(" \t\r,;\"") != std::string_view::npos;
    });
    if (last == lines_.rend()) throw UsageError(*path_, "it has no numbers");
    // The first that makes numbers of all but a row's name. Commas come late, since they may be decimal.
    std::optional<char> fallback;
    for (const char separator : {';', '|', '\t', ' ', ','}) {
      const Cells cells = cells_of(last->text, separator);
      if (!has_letter(trim(last->text), separator) || cells.empty()) continue;
      const auto is_plain = [](std::string_view cell) {
        return cell.empty() || (number_of(cell) && !cell.starts_with(',') && !cell.ends_with(','));
      };
      const bool fits = separator == ' ' || separator == '\t'
                            ? cells.size() > 1 && !cells[0].ends_with(',') &&
                                  (is_plain(cells[0]) || !has_letter(cells[0], ',')) &&
                                  std::all_of(cells.begin() + 1, cells.end(), is_plain)
                            : true;
      if (fits) {
        separator_ = separator;
        return;
      }
      fallback = fallback.value_or(separator);
    }
    separator_ = fallback.value_or(' ');
  }

  static std::optional<Scalar> number_of(std::string_view cell) {
    if (!has_letter(cell, ',')) return number_in(cell);
    std::string pointed(cell);
    // With both marks, the first separates thousands.
    const size_t decimal = pointed.find_last_of(".,");
    for (size_t at = decimal; has_letter(cell, '.') && at > 4 && pointed[at - 4] == (cell[decimal] == '.' ? ',' : '.');
         at -= 4)
      pointed.erase(at - 4, 1);
    std::ranges::replace(pointed, ',', '.');
    return number_in(pointed);
  }

  // pandas numbers the columns 0, 1, 2..., and writes every floating-point value with a point.
  bool is_numbering(size_t row, size_t from) const {
    const Cells cells = cells_of(lines_[row].text, separator_);
    for (size_t column = from; column < cells.size(); ++column) {
      if (cells[column] != fmt::to_string(column - from)) return false;
    }
    const auto is_float = [](std::string_view cell) { return cell.find_first_of(".,e") != std::string_view::npos; };
    return row + 1 < lines_.size() &&
           (from > 0 ||
            (cells.size() > 1 && std::ranges::all_of(cells_of(lines_[row + 1].text, separator_), is_float)));
  }

  void skip_margins() {
    const auto cells_in = [&](size_t row) { return cells_of(lines_[row].text, separator_); };
    const auto is_number = [](std::string_view cell) { return number_of(cell).has_value(); };
    // A damaged number in the first row is an error, and no heading.
    const auto looks_like_number = [&](std::string_view cell) {
      return is_number(cell) ||
             (!cell.empty() && cell.find_first_not_of("0123456789.,+-eE") == std::string_view::npos &&
              cell.find_first_of("0123456789") < 2);
    };
    const Cells last = cells_in(lines_.size() - 1);
    first_column_ = std::ranges::find_if_not(last, &std::string_view::empty) - last.begin();
    const auto is_heading = [&](size_t row) {
      const Cells cells = cells_in(row);
      // With spaces between the cells, a title such as "Matrix 3" falls apart.
      const bool is_title =
          separator_ == ' ' && !is_number(cells[0]) && is_number(last[0]) && cells.size() != last.size();
      const bool is_over_names =
          cells.size() > first_column_ && cells[first_column_].empty() && is_numbering(row, first_column_ + 1);
      return is_title || is_over_names || std::ranges::none_of(cells, looks_like_number) ||
             is_numbering(row, first_column_);
    };
    while (first_row_ < lines_.size() && is_heading(first_row_)) ++first_row_;
    if (first_row_ == lines_.size()) fail(lines_.back(), fmt::format("'{}' is not a number", last[first_column_]));

    const Cells heading = first_row_ > 0 ? cells_in(first_row_ - 1) : Cells{};
    if (heading.size() > last.size() && separator_ != ' ')
      fail(lines_.back(), fmt::format("this row has {}, but there are {}", counted(last.size(), "cell"),
                                      counted(heading.size(), "heading")));
    const bool has_empty_corner = heading.size() == last.size() && heading[first_column_].empty();
    // R's write.table gives the row names no heading at all.
    const bool has_quoted_names = heading.size() + 1 == last.size() && trim(lines_.back().text).starts_with('"') &&
                                  !trim(lines_.back().text).ends_with('"');
    bool are_all_words = true;
    for (size_t row = first_row_; row < lines_.size() && are_all_words; ++row)
      are_all_words = cells_in(row).size() > first_column_ + 1 && !is_number(cells_in(row)[first_column_]);
    has_row_names_ = has_empty_corner || has_quoted_names || (are_all_words && lines_.size() > 1);
    first_column_ += has_row_names_ ? 1 : 0;
    if (cells_in(first_row_).size() <= first_column_) fail(lines_[first_row_], "this row has too few cells");
  }

  Scalar required_number(std::string_view cell, const Line& line, size_t column) {
    const auto number = number_of(cell);
    if (cell.empty()) fail(line, fmt::format("cell {} is empty; write 0 if that is meant", column + 1));
    if (!number) fail(line, fmt::format("cell {}, '{}', is not a number", column + 1, cell));
    const size_t comma = cell.find(',');
    const bool may_be_thousands = comma != std::string_view::npos && !has_letter(cell, '.') &&
                                  cell.size() - comma == 4 && comma <= 4 && std::abs(*number) >= 1;
    const size_t decimal = cell.find_last_of(".,");
    if (decimal != std::string_view::npos) (cell[decimal] == '.' ? has_point_ : has_comma_) = true;
    if ((has_point_ && has_comma_) || (may_be_thousands && separator_ == ',')) {
      fail(line, fmt::format("in '{}', the mark may be decimal or may separate thousands; save the numbers with no "
                             "thousands separators, and with one decimal mark throughout",
                             cell));
    }
    return *number;
  }

  std::string_view text_;
  const std::string* path_;
  std::vector<Line> lines_;
  char separator_ = ',';
  size_t first_row_ = 0;
  size_t first_column_ = 0;
  bool has_row_names_ = false;
  bool has_point_ = false;
  bool has_comma_ = false;
};

}  // namespace

Array parse_table(std::string_view text, const std::string& path) { return TableReader(text, path).read(); }

}  // namespace ksweep

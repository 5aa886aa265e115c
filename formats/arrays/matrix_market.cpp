// Boisvert, Pozo and Remington, "The Matrix Market Exchange Formats: Initial Design", NISTIR 5935, 1996.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "base/usage_error.hpp"
#include "base/word_list.hpp"
#include "formats/arrays/array.hpp"

namespace ksweep {
namespace {

class MatrixMarketReader {
 public:
  MatrixMarketReader(std::string_view text, const std::string& path) : rest_(text), path_(&path) {}

  Array read() {
    read_banner();
    const auto sizes =
        next_numbers(is_sparse_ ? 3 : 2, is_sparse_ ? "the rows, columns and entries" : "the rows and columns");
    const auto is_count = [](double size) { return size >= 0 && size < 0x1p53 && size == std::floor(size); };
    if (!std::ranges::all_of(sizes, is_count)) fail("the sizes must be whole numbers");
    const auto rows = static_cast<int64_t>(sizes[0]);
    const auto columns = static_cast<int64_t>(sizes[1]);
    if (symmetry_ != "general" && rows != columns) fail(fmt::format("a {} matrix must be square", symmetry_));
    array_ = Array::of({rows, columns}, place());
    is_sparse_ ? read_entries(static_cast<int64_t>(sizes[2])) : read_columns();
    if (!next_words().empty()) fail("there are more entries than the line of sizes says");
    return std::move(array_);
  }

 private:
  std::string place() const { return fmt::format("{}:{}", *path_, line_); }
  [[noreturn]] void fail(std::string_view message) const { throw UsageError(place(), message); }

  // Of the next line that has any. None at the end of the file.
  std::vector<std::string_view> next_words(bool takes_comment = false) {
    constexpr std::string_view spaces = " \t\r";
    std::vector<std::string_view> words;
    while (words.empty() && !rest_.empty()) {
      auto line = rest_.substr(0, rest_.find('\n'));
      rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
      ++line_;
      if (!takes_comment) line = line.substr(0, line.find('%'));
      for (size_t at = line.find_first_not_of(spaces); at != std::string_view::npos;
           at = line.find_first_not_of(spaces, at + words.back().size()))
        words.push_back(line.substr(at, line.find_first_of(spaces, at) - at));
    }
    return words;
  }

  std::vector<double> next_numbers(size_t count, std::string_view what) {
    const auto words = next_words();
    if (words.empty()) fail(fmt::format("the file ends where it should give {}", what));
    if (words.size() != count)
      fail(fmt::format("expected {}, {}, but found {}", counted(count, "number"), what, words.size()));
    std::vector<double> numbers;
    for (const auto word : words) {
      const auto number = number_in(word);
      if (!number || number->imag() != 0) fail(fmt::format("'{}' is not a number", word));
      numbers.push_back(number->real());
    }
    return numbers;
  }

  void read_banner() {
    const auto words = next_words(true);
    const auto word = [&](size_t index, std::string_view choices) {
      auto given = lower_case(index < words.size() ? words[index] : "");
      if (!is_listed(choices, given))
        fail(fmt::format("word {} is '{}', and should be one of: {}", index + 1, given, choices));
      return given;
    };
    word(1, "matrix");
    is_sparse_ = word(2, "coordinate array") == "coordinate";
    const auto field = word(3, is_sparse_ ? "real double integer complex pattern" : "real double integer complex");
    parts_ = field == "pattern" ? 0 : field == "complex" ? 2 : 1;
    symmetry_ = word(4, "general symmetric skew-symmetric hermitian");
  }

  Scalar value_of(const double* parts) const { return parts_ == 0 ? 1 : Scalar(parts[0], parts_ == 2 ? parts[1] : 0); }

  // An entry that comes twice is a sum, as SciPy and MATLAB read it.
  void add(int64_t row, int64_t column, Scalar value) {
    const auto add_at = [&](int64_t i, int64_t j, Scalar term) {
      Scalar& element = array_.values[i * array_.extents[1] + j];
      element = element == 0.0 ? term : element + term;  // which keeps a negative zero
    };
    add_at(row, column, value);
    if (symmetry_ != "general" && row != column)
      add_at(column, row, symmetry_ == "symmetric" ? value : symmetry_ == "hermitian" ? conj(value) : -value);
  }

  void read_entries(int64_t count) {
    int64_t side = 0;  // of the diagonal
    for (int64_t entry = 0; entry < count; ++entry) {
      const auto numbers = next_numbers(2 + parts_, parts_ == 0 ? "a row and a column" : "a row, a column and a value");
      for (size_t mode = 0; mode < 2; ++mode) {
        const double index = numbers[mode];
        if (!(index >= 1 && index <= static_cast<double>(array_.extents[mode]) && index == std::floor(index)))
          fail(fmt::format("the {} {} is not from 1 to {}", mode == 0 ? "row" : "column", index, array_.extents[mode]));
      }
      const auto row = static_cast<int64_t>(numbers[0]) - 1;
      const auto column = static_cast<int64_t>(numbers[1]) - 1;
      if (symmetry_ != "general" && side * (row - column) < 0)
        fail(fmt::format("a {} matrix lists only one triangle; for both, write 'general' in line 1", symmetry_));
      if (row != column) side = row > column ? 1 : -1;
      add(row, column, value_of(numbers.data() + 2));
    }
  }

  void read_columns() {
    for (int64_t column = 0; column < array_.extents[1]; ++column) {
      const int64_t first = symmetry_ == "general" ? 0 : symmetry_ == "skew-symmetric" ? column + 1 : column;
      for (int64_t row = first; row < array_.extents[0]; ++row)
        add(row, column, value_of(next_numbers(parts_, "a value").data()));
    }
  }

  std::string_view rest_;
  const std::string* path_;
  size_t line_ = 0;
  bool is_sparse_ = false;
  size_t parts_ = 1;
  std::string symmetry_;
  Array array_;
};

}  // namespace

Array parse_matrix_market(std::string_view text, const std::string& path) {
  return MatrixMarketReader(text, path).read();
}

}  // namespace ksweep

#pragma once

#include <complex>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace ksweep {

using Scalar = std::complex<double>;

// Text that is kept for the life of the process, so that copying and comparing it cost one pointer.
class Word {
 public:
  explicit Word(std::string_view text);
  const std::string& text() const { return *text_; }
  bool operator==(const Word&) const = default;

 private:
  const std::string* text_;
};

// Likewise for a list of integers.
class IntegerList {
 public:
  explicit IntegerList(const std::vector<int64_t>& items);
  const std::vector<int64_t>& items() const { return *items_; }
  bool operator==(const IntegerList&) const = default;

 private:
  const std::vector<int64_t>* items_;
};

// The value of an option; monostate if it has none. A real number is a Scalar with no imaginary part.
using Value = std::variant<std::monostate, int64_t, Scalar, Word, IntegerList>;

inline bool has_value(const Value& value) { return value.index() != 0; }

// As the command line takes it, before any quoting for the shell.
void append_text(std::string& text, const Value& value);
std::string to_text(const Value& value);

// These throw UsageError unless the whole text is one finite number.
int64_t parse_integer(std::string_view text);
double parse_real(std::string_view text);
Scalar parse_scalar(std::string_view text);  // "2", "1-2i", "i"

}  // namespace ksweep

#pragma once

#include <complex>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace ksweep {

using Scalar = std::complex<double>;

// An immutable item that is cheap to copy and compare. The first few thousand distinct ones are kept for the life of
// the process, and are then just a pointer. A sweep of tensors makes new ones without end, so later ones are freed.
template <class Item>
class Interned {
 public:
  bool operator==(const Interned& other) const {
    return item_ == other.item_ || (item_.use_count() > 0 && *item_ == *other.item_);
  }

 protected:
  explicit Interned(std::shared_ptr<const Item> item) : item_(std::move(item)) {}
  const Item& item() const { return *item_; }

 private:
  std::shared_ptr<const Item> item_;
};

class Word : public Interned<std::string> {
 public:
  explicit Word(std::string_view text);
  const std::string& text() const { return item(); }
};

class IntegerList : public Interned<std::vector<int64_t>> {
 public:
  explicit IntegerList(const std::vector<int64_t>& items);
  const std::vector<int64_t>& items() const { return item(); }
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

#pragma once

#include <vector>

#include "function/function.hpp"
#include "space/case.hpp"

namespace ksweep {

// A legal case with a value for every option, in which a leading dimension is given as its padding. So any size can
// be changed alone, which is what sweeping, shrinking and causes need.
class Point {
 public:
  // Nothing if the case is illegal.
  static std::optional<Point> of(const Function& function, const Case& subject);
  // `values` has paddings for leading dimensions.
  static std::optional<Point> from_values(const Function& function, std::vector<Value> values);

  const Function& function() const { return *function_; }
  const std::vector<Option>& options() const { return function_->space.options; }
  const std::vector<Value>& values() const { return values_; }
  const Value& operator[](size_t option) const { return values_[option]; }
  // As the library gets it: a leading dimension itself.
  Value argument(size_t option) const;
  double operations() const { return operations_; }
  double elements() const { return elements_; }
  // Of the narrowest type that the first operand passes through.
  int digits() const { return digits_; }

  // Whether a size or scalar leaves the call next to nothing to do.
  bool is_trivial() const;

  std::optional<Point> with(size_t option, const Value& value) const;
  // It names the flags, the sizes, and whatever else is not at its default.
  Case to_case() const;
  bool operator==(const Point& other) const { return values_ == other.values_; }

 private:
  const Function* function_ = nullptr;
  std::vector<Value> values_;
  std::vector<int64_t> least_leading_;  // by option
  double operations_ = 0;
  double elements_ = 0;  // in the operands' buffers
  int digits_ = 0;
};

// An option's default, with the padding 0 for a leading dimension.
Value plain_value(const Option& option);
// The options that have one of these roles.
std::vector<size_t> options_in(const OptionSpace& space, std::initializer_list<Role> roles);

}  // namespace ksweep

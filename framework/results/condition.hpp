#pragma once

#include <optional>
#include <string>
#include <vector>

#include "function/point.hpp"

namespace ksweep {

// One clause of a cause, such as "transA is t or c", "K % 4 = 1", "M > N" or "lda is padded".
struct Condition {
  enum class Relation { one_of, none_of, at_least, at_most, above, below, is_complex, is_real };

  // One option, or several sizes whose product is meant. A leading dimension stands for its padding, except under a
  // modulus or beside another option.
  std::vector<size_t> options;
  Relation relation = Relation::one_of;
  std::vector<Value> values{};
  int64_t modulus = 0;
  std::optional<size_t> other{};  // an option in place of `values`

  // What the relation is applied to.
  Value quantity(const Point& point) const;
  bool holds(const Point& point) const;
  // Whether it holds for this value of the quantity. It must not name another option.
  bool admits(const Value& left) const;
  bool involves(size_t option) const;
  std::string text(const OptionSpace& space) const;
  // Reads what `text` writes. Throws UsageError.
  static Condition parse(const OptionSpace& space, std::string_view text);
};

// Conditions that all hold.
using Rule = std::vector<Condition>;

bool holds(const Rule& rule, const Point& point);
std::vector<std::string> texts_of(const Rule& rule, const OptionSpace& space);

}  // namespace ksweep

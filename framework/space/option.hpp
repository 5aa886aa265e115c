#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ksweep/plugin.h"
#include "space/value.hpp"

namespace ksweep {

enum class Kind : ksweep_option_kind {
  integer = KSWEEP_OPTION_INTEGER,
  real = KSWEEP_OPTION_REAL,
  complex = KSWEEP_OPTION_COMPLEX,
  choice = KSWEEP_OPTION_CHOICE,
  text = KSWEEP_OPTION_TEXT,
  integer_list = KSWEEP_OPTION_INTEGER_LIST,
};

std::string_view name_of(Kind kind);

// What an option does to a problem. Sweeping, shrinking and the wording of causes follow from this.
enum class Role {
  flag,  // picks a variant of the function; a sweep takes every combination
  size,
  bandwidth,
  scalar,
  // Defaults to the least legal value. Its `walk` lists paddings beyond that.
  leading_dimension,
  offset,
  increment,
  extra,  // a variant beyond the standard, such as a batch; a sweep pairs it like a number
  shape,  // changed only together with others, by the function's Shapes
  // These two follow from other options and cannot be set. They give causes their words.
  derived_size,
  derived_property,
  hint,  // advice to the backend, which must not change the result
  data,
  draw,  // picks other random values
  guard,
  condition,  // how the call is made, such as with how many threads, which must not change the result
  calls,      // how often an application makes the call; only comparisons use it
  backend,    // defined by a plugin
};

// The values that an option takes: listed ones, and ranges of integers.
class Accepted {
 public:
  struct Range {
    int64_t first;
    int64_t last;
  };

  Accepted() = default;  // everything
  Accepted(std::string text, std::vector<Value> values, std::vector<Range> ranges)
      : text_(std::move(text)), values_(std::move(values)), ranges_(std::move(ranges)) {}

  bool contains(const Value& value) const;
  // The listed values, and a few from the end of each range that is nearest to 0.
  std::vector<Value> examples() const;
  const std::string& text() const { return text_; }  // empty for everything

 private:
  std::string text_;
  std::vector<Value> values_;
  std::vector<Range> ranges_;
};

struct Option {
  std::string name;
  Kind kind = Kind::integer;
  Role role = Role::backend;
  std::string help{};
  std::string unit{};
  Value default_value{};         // none: the function derives it
  std::vector<Value> choices{};  // a choice's words
  std::vector<Value> walk{};     // what a sweep tries, simplest first
  Value trivial{};               // if any: with this value the call does next to nothing
  Accepted accepted{};           // narrowed by a backend
  bool is_opt_in = false;        // only a backend that lists it gets another value than the default
  bool picks_values = false;     // it chooses the kind of input values
  std::string_view needs{};      // an option at whose default this one has no effect
  // Of an option that picks values: the kinds of input that are out of the ordinary, such as huge or not finite, and a
  // further word that stands for one of those, chosen by the problem.
  std::vector<Value> extreme_kinds{};
  Value any_extreme_kind{};
  std::vector<Value> costly_values{};  // of a condition: a sweep gives these to few cases

  // Whether it is part of the problem, on which data and comparisons depend.
  bool defines_problem() const {
    return role != Role::guard && role != Role::condition && role != Role::calls && role != Role::backend &&
           role != Role::hint && !is_derived();
  }
  bool is_derived() const { return role == Role::derived_size || role == Role::derived_property; }
};

class Shapes;

// The options of one function on one backend.
struct OptionSpace {
  std::string function;
  std::vector<Option> options;
  const Shapes* shapes = nullptr;  // if some have Role::shape

  std::optional<size_t> find(std::string_view name) const;
  std::optional<size_t> find_settable(std::string_view name) const;
};

// The most values that one option may list.
inline constexpr size_t max_list_length = 10'000'000;

// These throw UsageError, with no place in it.
Value parse_value(const Option& option, std::string_view text);
// "15,16,64", "64:512:64", "16:4096:x2". Text and integer lists may hold commas, so they are always one value.
std::vector<Value> parse_values(const Option& option, std::string_view text);
// As parse_values, with the open ranges "1:" and ":64" too.
Accepted parse_accepted(const Option& option, std::string_view text);

}  // namespace ksweep

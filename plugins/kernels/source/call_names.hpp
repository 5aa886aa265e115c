// The names that a kernel file's expressions take from a call: options, the words of flags, and the operands' shapes.
#pragma once

#include <optional>

#include "expression/expression.hpp"
#include "ksweep/plugin.hpp"

namespace ksweep::plugin {

// The words that have the same number for every function: CBLAS's, and false and true.
const Variables& numbered_words();

// Replaces each identifier in `text` that has a value.
std::string with_values(const std::string& text, const Variables& values);

class CallNames {
 public:
  // Notes the names in an expression, and returns them.
  std::vector<std::string> add(const std::string& text, const std::string& place);
  // For a name that the file itself defines.
  void remove(const std::string& name) { places_.erase(name); }
  bool has(const std::string& name) const { return places_.contains(name); }
  bool has_any_starting_with(std::string_view start) const;

  // An operand or a scalar has no value here. Throws Error, naming the place, for a name that the call lacks.
  Variables values_in(const Call& call) const;

  // "x" for x_stride0, and nothing for a name that is not part of an operand's shape.
  static std::optional<std::string> operand_in(const std::string& name);

 private:
  std::optional<int64_t> value_of_option(const ksweep_argument& option) const;
  [[noreturn]] void refuse_name(const std::string& name, const Call& call) const;

  std::map<std::string, std::string> places_;            // where each name is first used
  std::multimap<std::string, std::string> comparisons_;  // each name after == or !=, with the one before
};

// Null if the call has none of that name.
const ksweep_operand* find_operand(const Call& call, const std::string& name);
// "rows, columns, x, y"
std::string names_in(const Call& call);

}  // namespace ksweep::plugin

// Evaluates the formulas of a routine's description.
#pragma once

#include <vector>

#include "expression/expression.hpp"
#include "signatures/description.hpp"

namespace ksweep::plugin {

// The formulas of one routine, for one call.
class Formulas {
 public:
  // Throws std::logic_error if one of them has a mistake.
  explicit Formulas(const RoutineDescription& routine);

  // Give every option that has a value, and then derive the rest: the sizes that were left out, and the names.
  void set(const OptionDescription& flag, std::string_view word);
  void set(const OptionDescription& option, double real);
  void set(std::string_view name, int64_t value) { variables_.insert_or_assign(std::string(name), value); }
  void derive();

  bool has(std::string_view name) const { return variables_.contains(name); }
  // Throws std::logic_error if there is no such name.
  int64_t operator[](std::string_view name) const;
  // Throws Error on overflow or division by zero.
  int64_t operator()(FormulaId formula) const { return (*expressions_)[formula.place](variables_); }
  int64_t value_or(FormulaId formula, int64_t usual) const { return formula ? (*this)(formula) : usual; }
  bool holds(FormulaId condition) const { return value_or(condition, 0) != 0; }

  // What a size is if nothing else decides it.
  static constexpr int64_t usual_size = 64;

 private:
  void derive(const std::string& name, int depth);

  const RoutineDescription* routine_;
  const std::vector<Expression>* expressions_;
  Variables variables_;
};

}  // namespace ksweep::plugin

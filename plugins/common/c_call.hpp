// The call of a library's function as C, for a stand-alone program; see reproducer.h.
#pragma once

#include "common/argument_list.hpp"
#include "common/reproducer.hpp"

namespace ksweep::plugin {

// Its integers and scalars become named constants, and its operands are the arrays of their own names. In a batch that
// is a loop, those are offset for the variable `member`.
class CCall {
 public:
  struct Argument {
    std::string type;
    std::string expression;
  };

  // `integer` is the library's type for sizes. With several `looped_members`, the call is made for each. A device's
  // copies of the arrays have `array_suffix` after their names.
  CCall(std::string symbol, const ArgumentList& list, std::string integer, int64_t looped_members = 1,
        std::string array_suffix = "");

  // For what only the backend knows, such as a workspace or a handle. A constant of that name is no longer declared.
  void pass(size_t place, Argument argument);
  const std::string& symbol() const { return symbol_; }
  const Argument& argument(size_t place) const { return arguments_.at(place); }
  // "A + 6", or just "A".
  std::string address_of(const ksweep_operand& operand, int64_t further_elements = 0);
  // Its first element: "info[0]".
  std::string first_of(const ksweep_operand& operand);
  std::string part_type_of(ksweep_type type) const;

  std::string prototype(const std::string& result) const;
  std::string constants() const;
  // A line that starts with `before`, as in "  result[0] = ", and ends with `after`.
  std::string statement(const std::string& before, const std::string& after = ";\n") const;
  // Puts the lines in a loop over the members, if the batch is one.
  std::string for_each_member(const std::string& lines) const;

 private:
  struct Constant {
    std::string type;
    std::string name;
    std::string definition;  // what follows the name, as in " = 2"
  };

  Argument argument_for(const PassedArgument& argument);
  Argument integer_for(const PassedArgument& argument);
  Argument scalar_for(const PassedArgument& argument);
  Argument list_for(const PassedArgument& argument);
  std::string offset_address(const ksweep_operand& operand, int64_t elements) const;
  std::string declare(const std::string& type, std::string name, const std::string& definition);

  std::string symbol_;
  std::string integer_;
  std::string array_suffix_;
  int64_t members_;
  bool is_loop_;
  std::vector<Constant> constants_;
  std::vector<Argument> arguments_;
};

// The name of an operand's array. One that the call takes twice has one array.
inline const char* array_of(const ksweep_operand& operand) {
  return operand.alias_of != nullptr ? operand.alias_of : operand.name;
}
// The operands that lie in a device's memory, each once.
std::vector<const ksweep_operand*> device_operands_of(const Call& call);
// As a C expression. It is never 0, which a device refuses.
std::string bytes_in_c(const ksweep_operand& operand);

// Whether the call is also written as C++, which make-ktest needs, and which puts margins around a device's buffers.
inline bool has_cpp_form(const Signature& routine, BatchForm form) {
  return routine.has_matrix && !routine.facts.is_matrix_copy && form == BatchForm::single &&
         routine.type != KSWEEP_TYPE_F16;
}

// Flips the signs of the vectors' imaginary parts.
std::string conjugation_in_c(const std::vector<const ksweep_operand*>& vectors);
// What links a program to these very files, and not to others of their names. A file may come twice.
std::string link_words_for(const std::vector<std::string>& paths);

}  // namespace ksweep::plugin

// Matches a Python function with the function of ksweep that it implements. An option that shows in the operands'
// views is swept. Any other is swept only if the function takes it, and is otherwise held at one value.
#pragma once

#include <set>

#include "ksweep/tailoring.h"
#include "python/statement.hpp"

namespace ksweep::plugin::python {

// What the user's function and its decorator say.
struct Declaration {
  std::string function;  // ksweep's: "sgemm"
  std::string code_name;
  std::vector<std::string> parameters;
  std::vector<std::string> required;  // those with no default
  std::vector<Statement> statements;
  bool wants_contiguous = false;
  bool takes_negative_strides = true;
};

struct Binding {
  struct Parameter {
    std::string name;
    std::string meaning;  // the operand or option, which may be spelt in another case
    bool is_operand = false;
  };

  std::vector<Parameter> parameters;
  std::vector<Option> options;  // for the host
  std::string limits;
  std::map<std::string, std::string, std::less<>> transposing_options;  // by operand, where its view applies one
  std::set<std::string, std::less<>> unpadded_operands;
  std::vector<std::string> empty_lists;  // options that must stay so
  bool has_batch_dimension = false;
};

// Throws Error.
Binding bind(const Declaration& declaration, const ksweep_outline& outline);
// Throws Error with KSWEEP_UNSUPPORTED for what the host's options cannot rule out.
void require_supported(const Declaration& declaration, const Binding& binding, const Call& call);

}  // namespace ksweep::plugin::python

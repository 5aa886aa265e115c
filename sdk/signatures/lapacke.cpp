#include "signatures/lapacke.hpp"

#include <algorithm>

#include "ksweep/plugin.hpp"

namespace ksweep {
namespace {

int64_t unconverged_elements(const plugin::Call& call) {
  return std::max<int64_t>(0, std::min(call.integer("M"), call.integer("N")) - 1);
}

// A workspace that carries a result is an operand. The plain form takes an array for that result in its place.
bool is_in_plain_form(const Signature& routine, const Parameter& parameter) {
  const std::string_view name = parameter.name;
  if (parameter.kind == Parameter::Kind::scratch_size) return !name.ends_with("work");
  if (parameter.kind != Parameter::Kind::scratch) return true;
  return routine.real_family == "larfx" || (routine.real_family.ends_with("svdx") && name == "iwork");
}

}  // namespace

std::vector<Parameter> lapacke_parameters(const Signature& routine, LapackeForm form) {
  using Kind = Parameter::Kind;
  std::vector<Parameter> parameters;
  if (routine.has_matrix) parameters.push_back({"matrix_layout", Kind::scratch_size, Parameter::Element::integer});
  for (const Parameter& parameter : routine.parameters) {
    const bool is_returned = parameter.kind == Kind::info || parameter.kind == Kind::status;
    if (!is_returned && (form == LapackeForm::work || is_in_plain_form(routine, parameter)))
      parameters.push_back(parameter);
    // The Fortran routine changes this one, but LAPACKE takes it by value.
    if (routine.real_family == "tgexc" && !routine.takes("from") && parameter.name == std::string_view("to"))
      parameters.back().kind = Kind::number;
  }
  if (form == LapackeForm::plain && routine.real_family == "gesvd")
    parameters.push_back(
        {.name = "superb", .kind = Kind::scratch, .element = Parameter::Element::real, .size = unconverged_elements});
  return parameters;
}

}  // namespace ksweep

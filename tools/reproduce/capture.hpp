// Runs a case in a worker of its own, and brings its values back.
#pragma once

#include "supervisor/backend.hpp"
#include "tools/reproduce/case_values.hpp"

namespace ksweep {

// How far the worker goes.
enum class Capture : uint8_t {
  inputs_unaided,  // without asking the backend anything
  inputs,
  outputs,
  expectations,
  formulas,  // of the residuals too
};

// The case got no inputs, as when the backend declines it.
struct NoInputs : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Throws NoInputs.
CaseValues capture(Backend& backend, Case subject, CaseSettings settings, Capture depth);

// It goes on with CaseSettings, a Capture and one case. The replies, of which a crash leaves only the first few, are:
// each operand's OperandOutline and inputs; the Outcome and the outputs; Expectations; Expectations with formulas.
inline constexpr std::string_view values_request = "values";

// For a function that only its plugin knows.
struct OperandOutline {
  std::string name;
  ksweep_operand operand{};  // with no pointers
};

void members(auto& wire, OperandOutline& item) { wire(item.name, item.operand); }

}  // namespace ksweep

// How a program judges the outputs.
#pragma once

#include "tools/reproduce/c/case_in_c.hpp"

namespace ksweep {

struct ValueChecks {
  CodeParts code;
  std::string expectation;  // in words; empty if nothing is checked
};

// For a case whose values were wrong, the check that failed. For any other, all that a program can hold.
ValueChecks value_checks_in_c(const CaseInC& subject);
// The last resort, for a check that a program cannot hold: it fails if it gets the very outputs that were wrong.
ValueChecks wrong_outputs_in_c(const CaseInC& subject);

}  // namespace ksweep

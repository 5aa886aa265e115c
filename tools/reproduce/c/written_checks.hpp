#pragma once

#include "tools/reproduce/c/value_checks.hpp"

namespace ksweep {

// For the few routines whose check is no comparison and no product of matrices. Nothing for any other.
ValueChecks written_check_in_c(const CaseInC& subject);

}  // namespace ksweep

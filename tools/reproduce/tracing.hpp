// A solver's check cuts its outputs into factors, and multiplies those. To find which element of a factor is which
// element of an output, the check runs a second time, on outputs in which no two numbers are equal.
#pragma once

#include "tools/reproduce/expectations.hpp"

namespace ksweep {

// Gives formulas to the residual that failed, or to all if none did. Returns whether there was any to trace.
bool trace_residuals(const Judging& judging, CaseValues& values);

}  // namespace ksweep

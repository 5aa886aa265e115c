#pragma once

#include "families/lapack/attachments.hpp"

namespace ksweep::lapack {

// Runs another routine of the backend on some inputs, and replaces them by its outputs. Throws InputsUnavailable.
void call_preceding(const Arguments& call, const PrecedingCall& preceding, bool may_fail, OperandValues inputs);

}  // namespace ksweep::lapack

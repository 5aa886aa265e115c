// What a description promises of a routine's outputs.
#pragma once

#include "families/lapack/attachments.hpp"

namespace ksweep::lapack {

// Every output that is defined must be written and finite. Then comes the residual, if it is not null. Without one,
// info must be 0 unless `may_fail`.
void check_outputs(const Arguments& call, const Residual* residual, bool may_fail, Judge& judge);

// For Meaning::clear_undefined. It also clears the outputs that are mere noise.
void clear_undefined(const Arguments& call, OperandValues outputs);

}  // namespace ksweep::lapack

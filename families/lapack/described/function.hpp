#pragma once

#include "function/function.hpp"
#include "signatures/signature.hpp"

namespace ksweep::lapack {

// Gives the outline of a described routine its options, its hints for sweeps, and its `describe`.
void complete_described(const Signature& outline, Function& function);

}  // namespace ksweep::lapack

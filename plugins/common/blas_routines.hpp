#pragma once

#include "signatures/signature.hpp"

namespace ksweep::plugin {

using BlasRoutine = Signature;
inline const std::vector<Signature>& blas_routines() { return blas_signatures(); }

}  // namespace ksweep::plugin

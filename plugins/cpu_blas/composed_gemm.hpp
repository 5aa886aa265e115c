// The forms of gemm that BLAS lacks, made of the library's plain gemm: a separate D starts as a copy of C, conjugation
// without transposition works on a copy, and narrow types are widened. A batch of these is a loop.
#pragma once

#include "cpu_blas/routine_call.hpp"

namespace ksweep::plugin {

// The mixed-precision functions that are made of this routine, if any.
std::vector<std::string> gemms_composed_of(const Signature& routine);

bool needs_composing(const Signature& routine, const Call& call);
// For Backend::composition.
std::string composed_gemm_text(const Signature& routine, const Call& call);
void run_composed_gemm(const Signature& routine, const CpuLibrary::Entry& entry, const Call& call);

}  // namespace ksweep::plugin

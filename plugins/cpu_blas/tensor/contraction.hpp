// A contraction on the library's gemm: each member of the batch is permuted into matrices, multiplied and permuted
// back.
#pragma once

#include "common/tensor_call.hpp"
#include "cpu_blas/cpu_library.hpp"

namespace ksweep::plugin {

// The gemm that serves tensors of this type. Narrow ones are widened to single precision.
const Signature& gemm_for(ksweep_type type);

size_t contraction_workspace(const TensorCall& call);
void contract_by_gemm(const TensorCall& call, const CpuLibrary::Entry& gemm, void* workspace);

}  // namespace ksweep::plugin

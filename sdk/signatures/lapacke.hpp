// How LAPACKE, the C interface, takes the arguments of a routine.
#pragma once

#include "signatures/signature.hpp"

namespace ksweep {

// LAPACKE_dgesvd allocates the workspace, and LAPACKE_dgesvd_work takes it as Fortran does.
enum class LapackeForm : uint8_t { plain, work };

inline constexpr int lapacke_row_major = 101;
inline constexpr int lapacke_column_major = 102;

// The first is the scratch size `matrix_layout`, if the routine has a matrix. Options, scratch sizes and operands of
// the kind `number` are passed by value. There is no info: the function returns it, unless it returns a result.
std::vector<Parameter> lapacke_parameters(const Signature& routine, LapackeForm form);

}  // namespace ksweep

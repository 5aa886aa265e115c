#pragma once

#include "common/reproducer.hpp"
#include "cpu_blas/lapack/lapack_call.hpp"
#include "cpu_blas/lapack/lapack_library.hpp"

namespace ksweep::plugin {

// A call of a LAPACK routine as a stand-alone program, with the query for its workspace if it has one.
Program solver_program(const LapackLibrary& library, const LapackEntry& entry, const Call& call);

}  // namespace ksweep::plugin

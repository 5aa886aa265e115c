#pragma once

#include "common/reproducer.hpp"
#include "cpu_blas/routine_call.hpp"

namespace ksweep::plugin {

// A call of one of the level-2 and level-3 routines that make-ktest knows.
Program cpu_program(const CpuLibrary& library, const Signature& routine, const RoutineCall& prepared, const Call& call);

}  // namespace ksweep::plugin

#pragma once

#include "common/reproducer.hpp"
#include "cpu_blas/cpu_library.hpp"

namespace ksweep::plugin {

// A call of one of the level-2 and level-3 routines that make-ktest knows.
Program cpu_program(const CpuLibrary& library, const CpuLibrary::Entry& entry, const Signature& routine,
                    const Call& call);

}  // namespace ksweep::plugin

// Calls of a CPU library as stand-alone programs.
#pragma once

#include "common/c_call.hpp"
#include "cpu_blas/routine_call.hpp"

namespace ksweep::plugin {

// A call of a BLAS routine.
Program cpu_program(const CpuLibrary& library, const Signature& routine, const RoutineCall& prepared, const Call& call);

// What any call needs besides its own statements: the library, its variables, its threads and its xerbla.
CallInC surroundings_in_c(void* function, const ThreadOption& threads, bool has_wide_integers, const Call& call);

// For the option `illegal`: makes the call with that argument, and requires that xerbla is told of it.
void add_illegal_call(CCall text, const Signature& routine, const ArgumentList& arguments, const Call& call,
                      CallInC& code);

}  // namespace ksweep::plugin

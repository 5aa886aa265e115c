// Calls of a CPU library as stand-alone programs.
#pragma once

#include "common/c_call.hpp"
#include "cpu_blas/routine_call.hpp"

namespace ksweep::plugin {

// A call of a BLAS routine.
Program cpu_program(const CpuLibrary& library, const Signature& routine, const RoutineCall& prepared, const Call& call);

// What any call needs besides its own statements: the library, its variables, its threads and its xerbla. The first
// symbol is the one that is called, and the others, which may be null, are of the libraries that it needs.
CallInC surroundings_in_c(const std::vector<const void*>& symbols, const ThreadOption& threads, bool has_wide_integers,
                          const Call& call);

// For the option `illegal`: lines that make the call with that argument, and require that it is named in `info`, or
// with no info to xerbla.
std::string illegal_call_in_c(CCall text, const Signature& routine, const ArgumentList& arguments, const Call& call,
                              const std::string& info, CallInC& code);

}  // namespace ksweep::plugin

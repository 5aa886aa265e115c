#pragma once

#include "run/worker/library_calls.hpp"
#include "run/worker/reproduction.hpp"

namespace ksweep {

// Has the backend write a legal case as a program.
Reproduction write_program(LibraryCalls& calls, const Offering::Entry& entry, const Case& subject);

}  // namespace ksweep

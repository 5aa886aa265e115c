#pragma once

#include "supervisor/process.hpp"
#include "tools/ktest/reproduction.hpp"

namespace ksweep {

// Asks the backend to write a legal case as a program, and gives each of its calls `seconds` for that. After the
// status `crash` or `timeout`, the process is gone.
Reproduction ask_for_program(Process& process, const OfferedFunctions& offering, const Case& subject,
                             double seconds = TimeLimit().seconds);

}  // namespace ksweep

// Asking a backend to write a call as a program. The host sends an empty message and then the case, and the worker
// answers with the program or the reason why there is none.
#pragma once

#include "backend/loaded_backend.hpp"
#include "formats/ktest/program.hpp"
#include "run/worker/process.hpp"

namespace ksweep {

struct Reproduction {
  Outcome outcome;  // `pass` if there is a program
  BackendProgram program{};
};

// The host's side, for a legal case. After the status `crash`, the process is gone.
Reproduction ask_for_program(Process& process, const Offering& offering, const Case& subject);

// The worker's side, after the empty message.
void answer_with_program(const LoadedBackend& backend, const Offering& offering, int socket);

}  // namespace ksweep

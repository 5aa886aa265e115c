// An access to an operand's guard is a crash. But a new process costs a hundred times what a small case does, so the
// page is opened, the call is left to finish, and the crash is reported afterwards.
#pragma once

#include <optional>
#include <span>

#include "operands/operand.hpp"
#include "run/worker/protocol.hpp"

namespace ksweep {

// From now on, the first access to a guard of `operands` is described in the ledger.
void explain_faults(Ledger& ledger, const std::span<const Operand>& operands);

// The crash that the process has survived since the last look, if any. It closes the guards again.
std::optional<Outcome> take_survived_fault();

}  // namespace ksweep

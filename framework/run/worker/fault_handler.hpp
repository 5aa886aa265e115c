#pragma once

#include <span>

#include "operands/operand.hpp"
#include "run/worker/protocol.hpp"

namespace ksweep {

// From now on, an access that hits the guard of one of `operands` is described in the ledger before the process dies.
void explain_faults(Ledger& ledger, const std::span<const Operand>& operands);

}  // namespace ksweep

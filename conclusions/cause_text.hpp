#pragma once

#include "conclusions/statement.hpp"

namespace ksweep {

// "wrong value when K % 4 = 1", for the causes of one finding, the main one first.
std::string describe(std::span<const Cause* const> causes, const Statement& statement);
// From its own probes alone.
std::string describe(const Cause& cause);

}  // namespace ksweep

#pragma once

#include <memory>

#include "functions/meaning.hpp"

namespace ksweep {

// The same meaning for each member of a batch, with other values in each. It must keep nothing of one member's values
// between `fill` and `check`.
std::unique_ptr<Meaning> for_each_member(std::unique_ptr<Meaning> one);

}  // namespace ksweep

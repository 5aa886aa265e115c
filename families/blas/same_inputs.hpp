#pragma once

#include <vector>

#include "base/random_stream.hpp"
#include "space/option.hpp"

namespace ksweep::blas {

// For SweepHints: some cases pass one operand as both inputs, which needs their shapes and placements to be equal.
void sometimes_share_inputs(const OptionSpace& space, RandomStream& rng, std::vector<Value>& values);

}  // namespace ksweep::blas

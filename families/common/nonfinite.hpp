// Puts Inf and NaN into inputs that have been filled.
#pragma once

#include <span>

#include "base/random_stream.hpp"
#include "operands/elements.hpp"

namespace ksweep {

// Gives `count` random elements, each of any of these operands, the value with a random sign. Places may coincide.
void plant_value(std::span<const Elements> operands, double value, int64_t count, RandomStream& rng);

// The data of the kind `nonfinite`: one Inf, one NaN, or several Infs. Whether a real sum of products is then finite,
// Inf, -Inf or NaN does not depend on the order of its terms, so it can be checked. Inf and NaN never come together,
// since libraries disagree on their norm.
void plant_nonfinite(std::span<const Elements> operands, RandomStream& rng);

}  // namespace ksweep

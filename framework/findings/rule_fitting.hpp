#pragma once

#include <span>

#include "findings/cause.hpp"

namespace ksweep {

// A short rule that every anchor meets, that as few passing samples as possible meet, and then as many failing ones as
// possible.
Rule fit_rule(std::span<const Point> anchors, std::span<const Sample> samples);

}  // namespace ksweep

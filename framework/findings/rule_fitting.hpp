#pragma once

#include <span>

#include "findings/cause.hpp"

namespace ksweep {

// A short rule that includes as few passing samples as possible, and then as many failing ones as possible. It always
// includes the anchors, which are failing cases that it must explain.
Rule fit_rule(std::span<const Point> anchors, std::span<const Sample> samples);

}  // namespace ksweep

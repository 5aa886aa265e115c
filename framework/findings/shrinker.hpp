#pragma once

#include "findings/prober.hpp"

namespace ksweep {

// Above this a probe takes milliseconds, so a threshold is found by halving the distance to it.
inline constexpr int64_t long_size = 600;

// The failure without the conditions and long sizes that it does not need, which make every probe slow.
Failure lighten(Prober& prober, Failure failure);

// In place of shrinking, where a probe that fails is dear: cases with the same kind of inputs, the plainest first and
// the given one last.
std::vector<Point> plainer_cases(const Point& point);

// The smallest and plainest case that the prober finds to fail as this one does.
Failure shrink(Prober& prober, Failure failure);

}  // namespace ksweep

#pragma once

#include "findings/prober.hpp"

namespace ksweep {

// The smallest and plainest case that the prober finds to fail as this one does.
Failure shrink(Prober& prober, Failure failure);

}  // namespace ksweep

// How bad a failure is, and whether it is much worse than a baseline says.
#pragma once

#include "findings/cause.hpp"

namespace ksweep {

// Whether the reason of a crash tells of a read; otherwise it counts as a write.
Harm harm_of(const std::string& reason);

// An error on extreme data has no size here, since overflow makes a small fault look as bad as any.
Magnitude magnitude_of(const Failure& failure);

// In words; empty unless `seen` is much worse.
std::string worsening_of(const Magnitude& recorded, const Magnitude& seen);

// For an entry without figures whose case has just failed again. Its note may still be that case's first reason.
void compare_with_note(Cause& cause);
// Whether the reason names a wrong value that is neither NaN nor Inf.
bool names_finite_error(const std::string& reason);

}  // namespace ksweep

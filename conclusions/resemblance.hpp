// Another seed meets cases of a known fault that the baseline's conditions leave out.
#pragma once

#include "findings/investigator.hpp"

namespace ksweep {

// See Concluder.
bool resembles_entry(const Cause& cause, const Failure& failure, const Investigator& investigator);

}  // namespace ksweep

// A baseline knows only the faults that its own cases met, so a sweep with another seed can meet one that is as old.
#pragma once

#include <set>

#include "session/baseline_judge.hpp"

namespace ksweep {

// The functions whose unexpected failures may be of that kind: they are rare or like an entry's, the library has other
// faults that a sweep can miss, and the function still does as expected with the baseline's own seed. It sweeps them
// again to see that.
std::set<std::string> undecided_functions(const WalkedRun& run);

}  // namespace ksweep

// The last word on a run, which the console and every report share.
#pragma once

#include <string>
#include <vector>

#include "reports/wording.hpp"

namespace ksweep {

// "OK", "FAILED", "UNCHECKED" and so on. `end` is the summary's own or, with --best, that of all the cases.
Phrase verdict_of(const Summary& summary, const EndRecord& end);
inline Phrase verdict_of(const Summary& summary) { return verdict_of(summary, summary.end); }

// What the totals do not tell: "12 composed of other calls", cases that were resumed, and each backend's fallback.
std::vector<std::string> caveats_of(const RunRecord& run, const EndRecord& end, uint64_t composed);
// What follows the verdict: why the run fails if no case says so, the totals, the caveats, and the functions that were
// not run or not checked.
std::string basis_of(const Summary& summary, const EndRecord& end, uint64_t composed);
inline std::string basis_of(const Summary& summary) { return basis_of(summary, summary.end, summary.composed()); }

}  // namespace ksweep

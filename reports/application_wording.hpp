#pragma once

#include "reports/wording.hpp"

namespace ksweep {

// Each backend's time for an application's calls, and which is fastest. Nothing unless cases have --calls.
std::vector<Phrase> application_remarks(const Summary& summary);
// "3 calls cannot be replayed, and took 0.4% of the time: dlasd4_ (2) and dlaed4_ (1)"
std::string unreplayed_text(const UnreplayedCalls& calls);

}  // namespace ksweep

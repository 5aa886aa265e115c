#pragma once

#include "reports/wording.hpp"

namespace ksweep {

// Each backend's time for an application's calls, and which is fastest. Nothing unless cases have --calls.
std::vector<Phrase> application_remarks(const Summary& summary);

}  // namespace ksweep

// The comments in which a recording names the calls that cannot be replayed.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "space/unreplayed_calls.hpp"

namespace ksweep {

// "# not replayed: dlasd4_, 3 calls, 0.4% of the time"
std::string unreplayed_note(std::string_view routine, uint64_t calls, std::optional<double> time_share);
// Does nothing for another comment. Throws UsageError if the note is damaged.
void read_unreplayed_note(std::string_view comment, const std::string& place, UnreplayedCalls& calls);

}  // namespace ksweep

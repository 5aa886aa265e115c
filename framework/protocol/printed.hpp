// What a library has printed. The worker looks at it after each case, and the host after the worker has ended.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "results/records.hpp"

namespace ksweep {

// All that was written to a worker's output file since it was last rewound.
std::string read_printed(int file);

// The part that is worth keeping: the head of a sanitizer's report, or else the last words.
std::string excerpt_of(std::string_view printed);

// ", after printing: EXCERPT", to end a message with; empty if nothing was printed.
std::string after_printing(std::string_view printed);

// The first report of ASan, UBSan or their kin, if there is one. It counts as a crash, which ends the worker, because
// a process reports each place only once.
std::optional<Outcome> sanitizer_report(std::string_view printed);

}  // namespace ksweep

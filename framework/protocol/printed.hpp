// What a library has printed. The worker looks at it after each case, and the host after the worker has ended.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/registry.hpp"
#include "results/records.hpp"

namespace ksweep {

// All that was written to a worker's output file since it was last rewound.
std::string read_printed(int file);

inline constexpr size_t longest_excerpt = 2000;
// The part that is worth keeping: the start of an error report, or else the end of the text.
std::string excerpt_of(std::string_view printed);

// ", after printing: EXCERPT", to end a message with; empty if nothing was printed.
std::string after_printing(std::string_view printed);

// Register one of these for a tool that runs inside the worker and prints the errors that it finds.
struct ReportReader {
  // The tool's first report, as a crash. That ends the worker, because such tools report each place only once.
  std::optional<Outcome> (*find)(std::string_view printed) = nullptr;
  bool only_if_passed = false;  // otherwise the report replaces any other failure
};
std::optional<Outcome> reported_error(std::string_view printed, bool has_passed = false);

}  // namespace ksweep

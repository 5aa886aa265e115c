#pragma once

#include <span>
#include <string_view>

#include "formats/call_log.hpp"
#include "space/suite.hpp"

namespace ksweep {

// The first line of what `ksweep record` writes.
inline constexpr std::string_view calls_heading = "# ksweep calls, format ";
inline constexpr int calls_format = 1;

// One case on each line, as `ksweep cases` prints them; a ktest report is such a file too. A file with a line of one of
// `logs` is a log, and its lines that are no calls are skipped and counted.
Suite read_case_lines(const std::string& path, std::span<const LogFormat> logs = {});

}  // namespace ksweep

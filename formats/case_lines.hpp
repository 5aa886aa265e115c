#pragma once

#include <string_view>

#include "base/registry.hpp"
#include "formats/call_log.hpp"
#include "space/suite.hpp"

namespace ksweep {

// The first line of what `ksweep record` writes.
inline constexpr std::string_view calls_heading = "# ksweep calls, format ";
inline constexpr int calls_format = 1;

// Register one of these for the lines that another program puts around its cases.
struct IgnoredLines {
  bool (*matches)(std::string_view line);
};

// One case on each line, as `ksweep cases` prints them. A file with a line of a registered LogFormat is a log, and its
// lines that are no calls are skipped and counted.
Suite read_case_lines(const std::string& path);

}  // namespace ksweep

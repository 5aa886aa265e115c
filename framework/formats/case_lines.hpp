#pragma once

#include <string_view>

#include "space/suite.hpp"

namespace ksweep {

// The first line of what `ksweep record` writes.
inline constexpr std::string_view calls_heading = "# ksweep calls, format ";
inline constexpr int calls_format = 1;

// One case on each line, as `ksweep cases` prints them. A ktest report is such a file too, and so is rocBLAS's log of
// rocblas-bench commands.
Suite read_case_lines(const std::string& path);

}  // namespace ksweep

#pragma once

#include "space/suite.hpp"

namespace ksweep {

// One case on each line, as `ksweep cases` prints them. A ktest report is such a file too.
Suite read_case_lines(const std::string& path);

}  // namespace ksweep

#pragma once

#include <string>
#include <vector>

#include "reports/compare/summary.hpp"
#include "reports/terminal.hpp"

namespace ksweep {

// What went wrong in one case, and the command that repeats it. `program` is how the user calls ksweep.
void print_failure(Terminal& terminal, const std::string& program, const Outcome& outcome,
                   const std::vector<std::string>& replay);

// The findings of the backend with this label.
void print_findings(Terminal& terminal, const std::string& program, const Summary& summary, const std::string& label);

}  // namespace ksweep

#pragma once

#include <string>
#include <vector>

#include "reports/compare/summary.hpp"
#include "reports/terminal.hpp"

namespace ksweep {

// What went wrong in one case, and the command that repeats it. `program` is how the user calls ksweep.
void print_failure(Terminal& terminal, const std::string& program, const Outcome& outcome,
                   const std::vector<std::string>& replay);

// Whether the backend has so many new entries that they, and what is printed beside them, are kept brief.
bool has_long_list(const Summary& summary, const std::string& label);

// The findings of the backend with this label.
void print_findings(Terminal& terminal, const std::string& program, const Summary& summary, const std::string& label);

}  // namespace ksweep

#pragma once

#include "reports/compare/summary.hpp"

namespace ksweep {

// The earlier backend beside which this one has lost much of the function, if there is one. Unrelated backends may
// support different things, so only a regression check holds them to each other's coverage.
std::optional<size_t> coverage_lost_against(const FunctionSummary& function, size_t backend, const Summary& summary);

// Whether a regression check lacks a time for many of the problems that the old run timed.
bool lacks_times(const FunctionSummary& function, size_t backend, const Summary& summary);

}  // namespace ksweep

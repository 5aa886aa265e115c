#pragma once

#include "reports/compare/joined_problem.hpp"
#include "results/origin.hpp"

namespace ksweep {

// Sets the problem's agreement, and marks the entries that are wrong or disputed. There is an origin for each backend.
void judge_answers(JoinedProblem& problem, std::span<const Origin> origins);

}  // namespace ksweep

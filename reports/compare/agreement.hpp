#pragma once

#include "reports/compare/joined_problem.hpp"
#include "reports/compare/summary.hpp"

namespace ksweep {

// Sets the problem's agreement, and marks the entries that are wrong or disputed.
void judge_answers(JoinedProblem& problem, const Summary& summary);

}  // namespace ksweep

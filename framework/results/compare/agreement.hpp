#pragma once

#include "results/compare/joined_problem.hpp"
#include "results/origin.hpp"

namespace ksweep {

// A sketch is the outputs' norm, a relative tolerance, and some random projections. Two agree if no projection differs
// by more than the larger tolerance times the larger norm; entries that are not finite must be of one kind.
bool sketches_agree(std::span<const double> left, std::span<const double> right);

// Sets the problem's agreement, and marks the entries that are wrong or disputed. There is an origin for each backend.
void judge_answers(JoinedProblem& problem, std::span<const Origin> origins);

}  // namespace ksweep

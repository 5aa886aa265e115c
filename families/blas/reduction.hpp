// Functions that reduce one vector to a number.
#pragma once

#include "function/problem.hpp"

namespace ksweep::blas {

void nrm2(Problem& problem);
void asum(Problem& problem);
// The index counts from 0, and is 0 for an empty vector.
void iamax(Problem& problem);
void iamin(Problem& problem);

}  // namespace ksweep::blas

// Functions that make a rotation. Its signs and scaling are the library's choice, so they are judged by identities.
#pragma once

#include <optional>

#include "function/problem.hpp"

namespace ksweep::blas {

void rotg(Problem& problem);
void rotmg(Problem& problem);

// Element `index` of (h11, h21, h12, h22), if a modified rotation with this flag does not store it.
std::optional<double> implied_by_flag(int flag, size_t index);

}  // namespace ksweep::blas

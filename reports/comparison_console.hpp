#pragma once

#include "reports/compare/summary.hpp"

namespace ksweep {

// The tables of answers, accuracy and speed, and what they come to.
void print_comparison(const Summary& summary);

}  // namespace ksweep

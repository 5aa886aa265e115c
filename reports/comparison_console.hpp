#pragma once

#include "reports/compare/summary.hpp"

namespace ksweep {

// The tables of answers, accuracy and speed, and what they come to.
void print_comparison(const Summary& summary);

// For results from files, which no console has shown: where they came from, before the comparison...
void print_origins(const Summary& summary);
// ...and after it the findings and the verdict. Errors go to standard error.
void print_verdict(const Summary& summary);

}  // namespace ksweep

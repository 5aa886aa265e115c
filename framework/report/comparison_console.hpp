#pragma once

#include "results/compare/summary.hpp"
#include "results/sink.hpp"

namespace ksweep {

// The tables of answers, accuracy and speed, and what they come to.
void print_comparison(const Summary& summary);

// For a live run: its console, with the comparison's objections in the verdict and, if there are several backends, the
// comparison after it. The summary must be whole by the time that this sink ends.
std::unique_ptr<Sink> with_comparison(std::unique_ptr<Sink> console, const Summary& summary);

// For results from files, which no console has shown: where they came from, before the comparison...
void print_origins(const Summary& summary);
// ...and after it the findings and the verdict. Errors go to standard error.
void print_verdict(const Summary& summary);

}  // namespace ksweep

#pragma once

#include <memory>

#include "reports/best/choices.hpp"
#include "results/sink.hpp"

namespace ksweep {

// Tables of the first few cases of a live run, with their times and a model's leading metrics.

// The cases that a model has estimated.
std::unique_ptr<Sink> make_estimates_console();
// What keep_best gives. `choices` must outlive it.
std::unique_ptr<Sink> make_winners_console(const Choices& choices);

}  // namespace ksweep

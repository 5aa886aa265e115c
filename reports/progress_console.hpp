#pragma once

#include <memory>

#include "results/sink.hpp"

namespace ksweep {

// Shows how far a run is: on a terminal in one line that is redrawn, and in a log by a new line now and then.
std::unique_ptr<Sink> make_progress_console(double seconds_between_lines = 30);

}  // namespace ksweep

#pragma once

#include "formats/call_log.hpp"

namespace ksweep::rocsolver {

// ROCSOLVER_LAYER=2 logs each call as the rocsolver-bench command that repeats it.
LoggedCall read_bench_command(std::string_view line, std::string_view rest);

inline constexpr LogFormat bench_log{"rocsolver-bench", read_bench_command};

}  // namespace ksweep::rocsolver

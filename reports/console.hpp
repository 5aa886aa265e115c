#pragma once

#include <functional>
#include <memory>

#include "reports/compare/summary.hpp"
#include "results/sink.hpp"

namespace ksweep {

// Gives the arguments that repeat a case.
using ReplayOf = std::function<std::vector<std::string>(size_t backend, const Case&)>;

// A run as a person reads it: the backends, progress, findings, traits and totals. With `replay_of`, the first few
// failures are also shown as they happen. The summary must be whole by the time that this sink ends.
std::unique_ptr<Sink> make_console(std::string program, const Summary& summary, ReplayOf replay_of = {});

// "OpenBLAS 0.3.21 (Zen kernels) on AMD EPYC"
std::string describe(const BackendRecord& backend);
// "3,254 pass, 72 invalid"
std::string describe(const Totals& totals);

}  // namespace ksweep

#pragma once

#include <functional>
#include <memory>

#include "reports/compare/summary.hpp"
#include "results/sink.hpp"

namespace ksweep {

// Gives the arguments that repeat a case.
using ReplayOf = std::function<std::vector<std::string>(size_t backend, const Case&)>;

struct ConsoleSettings {
  std::string program;   // how the user calls ksweep
  ReplayOf replay_of{};  // none for records from files
  bool is_quiet = false;
};

// A run as a person reads it: the backends, totals, traits, findings, times and the comparison. The first few failures
// of `run` are also shown as they happen. The summary must be whole by the time that this sink ends.
std::unique_ptr<Sink> make_console(ConsoleSettings settings, const Summary& summary);
// The last lines: what is wrong besides the findings, errors (on standard error), and the verdict. That of a live run
// says how long it took.
std::unique_ptr<Sink> make_verdict_console(const Summary& summary, bool is_live);

// "OpenBLAS 0.3.21 (Zen kernels) on AMD EPYC"
std::string describe(const BackendRecord& backend);
// "3,254 pass, 72 invalid"
std::string describe(const Totals& totals);

}  // namespace ksweep

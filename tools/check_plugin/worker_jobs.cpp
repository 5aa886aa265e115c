#include "tools/check_plugin/worker_jobs.hpp"

#include <fmt/format.h>

#include "worker/executor.hpp"
#include "worker/job.hpp"

namespace ksweep {
namespace {

// The request names the setting whose value is nonsense.
void open_with_bad_setting(const Greeting& greeting, wire::Reader& request, const Reporter& reporter) {
  constexpr const char* fix = "check the value, and return ksweep_fail(error, KSWEEP_INVALID, \"why\")";
  const auto key = request.next<std::string>();
  const auto doing = fmt::format("opening it with {}={}", key, greeting.settings.at(key));
  reporter.begin(doing, fix);
  if (LoadedBackend(greeting.plugin_path, greeting.settings).info().unavailable == message_of({}))
    reporter.complain(doing + " failed with no message", fix);
}

// The request has the functions that the backend offered, and then a case that works, if there is one.
void reopen(const Greeting& greeting, wire::Reader& request, const Reporter& reporter) {
  constexpr const char* fix = "keep a backend's resources in `state`, and let `close` undo all that `open` did";
  constexpr int rounds = 3;
  const auto functions = request.next<std::vector<FunctionInfo>>();
  const OfferedFunctions offered(functions);
  std::optional<Case> working;
  if (request.remaining() > 0) read_case(request, offered, working.emplace());
  const FloatingPointState host_state;
  CallWatch watch{};
  for (int round = 1; round <= rounds; ++round) {
    const auto doing = fmt::format("round {} of opening, calling and closing", round);
    reporter.begin(doing, fix, opening_seconds + compiling_seconds);
    const LoadedBackend opened(greeting.plugin_path, greeting.settings);
    if (!opened.info().unavailable.empty())
      return reporter.complain(doing + " failed: " + opened.info().unavailable, fix);
    if (!std::ranges::equal(opened.info().functions, functions, {}, &FunctionInfo::name, &FunctionInfo::name))
      return reporter.complain(doing + " gave other functions", fix);
    if (!working) continue;
    Outcome outcome;
    Executor(opened, offered, watch, host_state, {.memory_lock = -1}).run(*working, {}, outcome);
    if (is_failure(outcome.status) || !is_executed(outcome.status))
      return reporter.complain(fmt::format("{} failed: {} ({})", doing, outcome.reason, to_text(*working)), fix);
  }
}

void check_abi(const Greeting& greeting, wire::Reader& /*request*/, const Reporter& reporter) {
  report_on_structs(greeting, reporter);
}

template <void (*stage)(const Greeting&, wire::Reader&, const Reporter&)>
void run_stage(wire::Reader& request, HostLink& host) {
  const Reporter reporter(host);
  const auto greeting = request.next<Greeting>();
  try {
    stage(greeting, request, reporter);
  } catch (const std::exception& error) {
    reporter.complain(fmt::format("an exception left the plugin: {}", error.what()),
                      "catch it and return a status, as ksweep::plugin::guarded does");
  }
}

const Registered<WorkerJob> structs_entry(10, {structs_job, run_stage<check_abi>});
const Registered<WorkerJob> bad_setting_entry(11, {bad_setting_job, run_stage<open_with_bad_setting>});
const Registered<WorkerJob> reopening_entry(12, {reopening_job, run_stage<reopen>});

}  // namespace
}  // namespace ksweep

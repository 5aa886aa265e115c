#include <fmt/format.h>

#include "run/conformance/isolation.hpp"
#include "run/worker/executor.hpp"

namespace ksweep {

Complaints check_bad_settings(const Backend& backend) {
  Complaints complaints;
  for (const auto& setting : backend.info().settings) {
    auto settings = backend.spec().settings;
    settings[setting.key] = "/dev/null/nonsense";  // no number, no name, and no path that could be made
    const auto doing = fmt::format("opening it with {}={}", setting.key, settings[setting.key]);
    const auto open_badly = [&](const Witness& witness) {
      constexpr const char* fix = "check the value, and return ksweep_fail(error, KSWEEP_INVALID, \"why\")";
      witness.begin(doing, fix);
      if (LoadedBackend(backend.plugin_path(), settings).info().unavailable == message_of({}))
        witness.complain(doing + " failed with no message", fix);
    };
    std::ranges::move(in_isolation(backend.spec(), open_badly).complaints, std::back_inserter(complaints));
  }
  return complaints;
}

Complaints check_reopening(const Backend& backend, const std::optional<Case>& working) {
  const auto reopen = [&](const Witness& witness) {
    constexpr const char* fix = "keep a backend's resources in `state`, and let `close` undo all that `open` did";
    constexpr int rounds = 3;
    constexpr unsigned seconds_with_compiling = 420;
    const FloatingPointState host_state;
    CallWatch watch{};
    for (int round = 1; round <= rounds; ++round) {
      const auto doing = fmt::format("round {} of opening, calling and closing", round);
      witness.begin(doing, fix, seconds_with_compiling);
      const LoadedBackend opened(backend.plugin_path(), backend.spec().settings);
      if (!opened.info().unavailable.empty())
        return witness.complain(doing + " failed: " + opened.info().unavailable, fix);
      if (!std::ranges::equal(opened.info().functions, backend.info().functions, {}, &FunctionInfo::name,
                              &FunctionInfo::name))
        return witness.complain(doing + " gave other functions", fix);
      if (!working) continue;
      Outcome outcome;
      Executor(opened, backend.offering(), watch, host_state).run(*working, {}, outcome);
      if (is_failure(outcome.status) || !is_executed(outcome.status))
        return witness.complain(fmt::format("{} failed: {} ({})", doing, outcome.reason, to_text(*working)), fix);
    }
  };
  return in_isolation(backend.spec(), reopen).complaints;
}

}  // namespace ksweep

#include "cli/run_addition.hpp"

namespace ksweep {

RunAdditions::RunAdditions(std::vector<Flag>& flags, bool is_sweep) {
  for (const auto make : Registered<MakeRunAddition>::all()) all_.emplace_back(make())->add_flags(flags, is_sweep);
}

ExitStatus RunAdditions::execute(RunFlags& common, std::vector<Assignment>& assignments,
                                 const SessionSettings& settings, const Invocation& invocation,
                                 std::vector<std::string> inputs, bool shows_failures) const {
  common.add_sinks = [&](Sinks& sinks) {
    for (const auto& addition : all_) addition->begin(assignments, settings, sinks);
  };
  return common.execute(assignments, settings, invocation, std::move(inputs), shows_failures);
}

}  // namespace ksweep

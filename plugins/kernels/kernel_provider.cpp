#include "kernels/kernel_provider.hpp"

#include <fmt/format.h>

#include "kernels/plan_text.hpp"

namespace ksweep::plugin {

void KernelProvider::supports(const Call& call) {
  plan_ = plan_for(call);
  for (const auto& launch : plan_.launches) {
    double items = 1;
    for (const int64_t size : launch.group_size) items *= static_cast<double>(size);
    if (items > static_cast<double>(target().most_group_items)) {
      throw Error(KSWEEP_UNSUPPORTED,
                  fmt::format("a work-group has {} items, and the device allows {}", items, target().most_group_items));
    }
  }
}

Program KernelProvider::reproduce(const Call& call) const {
  Program program = program_of(plan_, call, *runner_);
  for (const auto* const* argument = call.abi().arguments; *argument != nullptr; ++argument) {
    if (is_run_time((*argument)->name)) program.run_time_flags.emplace_back((*argument)->name);
  }
  return program;
}

Description KernelProvider::description_of(const std::string& kernels) const {
  Description description{.library = fmt::format("{} [{}]", kernels, target().compiler),
                          .traits = {KSWEEP_TRAIT_COMPILES_ON_FIRST_USE}};
  if (!target().has_single_subnormals) description.traits.emplace_back(KSWEEP_TRAIT_FLUSHES_SUBNORMALS);
  return description;
}

}  // namespace ksweep::plugin

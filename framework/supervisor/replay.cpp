#include "supervisor/replay.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "family/added_families.hpp"
#include "supervisor/launch.hpp"

namespace ksweep {

std::vector<std::string> replay_arguments(const BackendSpec& backend, const CaseSettings& settings, const Case& subject,
                                          std::span<const Case> prelude) {
  std::vector<std::string> arguments{"run", "-b", backend.text};
  const auto add = [&](std::initializer_list<std::string> words) { arguments.insert(arguments.end(), words); };
  for (const auto& family : added_families()) {
    if (!family.typed.empty()) add({"--family", family.typed});
  }
  if (settings.seed != CaseSettings::default_seed) add({"--seed", fmt::to_string(settings.seed)});
  if (settings.limit.is_fixed()) add({"--timeout", fmt::to_string(settings.limit.seconds)});
  if (settings.strict) add({"--strict"});
  if (settings.time) add({"--time"});
  if (settings.estimate) add({"--estimate"});
  if (settings.callers > 1) add({"--callers", fmt::to_string(settings.callers)});
  if (!chosen_launch().launcher.empty()) add({"--launcher", chosen_launch().launcher});
  std::ranges::copy(further_replay_flags(), std::back_inserter(arguments));
  for (const auto& earlier : prelude) add({"--after", to_text(earlier)});
  std::ranges::copy(to_arguments(subject), std::back_inserter(arguments));
  return arguments;
}

}  // namespace ksweep

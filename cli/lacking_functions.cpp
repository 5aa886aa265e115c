#include "cli/lacking_functions.hpp"

#include <algorithm>
#include <set>

#include "base/installation.hpp"
#include "base/text.hpp"

namespace ksweep {

std::vector<std::string> functions_lacking(const Selection& selection, const std::vector<Assignment>& assignments) {
  const auto is_installed = [](const std::filesystem::path& file) {
    return file.parent_path() == installation_root() / "share/ksweep/configs";
  };
  if (!selection.command_line.functions.empty() || std::ranges::all_of(selection.files, is_installed)) return {};

  const auto is_offered = [&](const std::string& name) {
    return std::ranges::any_of(assignments, [&](const Assignment& assignment) {
      const OfferedFunctions& offering = assignment.backend->offering();
      return std::ranges::any_of(offering.names().find(name), [&](const auto* space) {
        return offering.entry_of(*space).place_in_plugin.has_value();
      });
    });
  };
  // This spares a further reading of a long file.
  if (std::ranges::all_of(assignments, [&](const auto& one) { return std::ranges::all_of(one.functions, is_offered); }))
    return {};

  std::set<std::string> names;
  const auto take = [&](const WalkText& walk) {
    for (const auto& function : walk.functions) names.emplace(trim(function.text));
  };
  for (const WalkText& walk : selection.suite) walk.lines ? walk.lines(take) : take(walk);
  std::erase_if(names, is_offered);
  return {names.begin(), names.end()};
}

}  // namespace ksweep

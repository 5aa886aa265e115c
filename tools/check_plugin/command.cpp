#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "backend/plugin_search.hpp"
#include "base/text.hpp"
#include "base/usage_error.hpp"
#include "cli/backend_list.hpp"
#include "cli/command.hpp"
#include "cli/family_loading.hpp"
#include "cli/selection.hpp"
#include "formats/shipped_file.hpp"
#include "reports/terminal.hpp"
#include "tools/check_plugin/checks.hpp"

namespace ksweep {
namespace {

// Prints each stage's result. Complaints that have one fix, such as those of every precision, are shown as the first.
class Checklist {
 public:
  bool add(const std::string& stage, const Complaints& complaints) {
    terminal_.print_line(fmt::format(
        "{}  {}", complaints.empty() ? terminal_.paint(Tone::good, "ok    ") : terminal_.paint(Tone::bad, "FAILED"),
        stage));
    std::set<std::string> shown;
    std::set<std::string> fixes;
    for (const auto& first : complaints) {
      if (!fixes.insert(first.fix).second) continue;
      constexpr size_t most_shown = 5;
      size_t alike = 0;
      for (const auto& other : complaints) {
        if (other.fix == first.fix && shown.insert(other.what).second && ++alike <= most_shown) detail(other.what);
      }
      if (alike > most_shown) detail(fmt::format("and {} more like those", alike - most_shown));
      detail("  fix: " + first.fix);
    }
    count_ += shown.size();
    return complaints.empty();
  }

  void detail(const std::string& text) { terminal_.print_line("        " + terminal_.paint(Tone::plain, text)); }

  ExitStatus conclude(const std::string& label) {
    terminal_.print_line(count_ == 0 ? fmt::format("\nOK: {} keeps the rules", label)
                                     : fmt::format("\nFAILED: {} about {}", counted(count_, "complaint"), label));
    return count_ == 0 ? ExitStatus::ok : ExitStatus::failure;
  }

 private:
  Terminal terminal_;
  size_t count_ = 0;
};

std::vector<std::string> flags_beside_options() {
  std::vector<std::string> taken{"--function", "--f"};
  for (const auto* command : Command::all()) {
    if (command->name == "run" || command->name == "sweep" || command->name == "cases")
      std::ranges::move(names_of(help_of(*command).flags), std::back_inserter(taken));
  }
  return taken;
}

// Of a plugin's builds, the first that opens or breaks a rule.
CheckedPlugin check_builds(const BackendSpec& spec) {
  CheckedPlugin chosen;
  for (const auto& build : find_plugin(spec.name)) {
    CheckedPlugin checked_plugin = check_structs(build, spec);
    if (checked_plugin.info.is_misused) throw UsageError("-b " + spec.text, checked_plugin.info.unavailable);
    if (!checked_plugin.complaints.empty() || checked_plugin.info.unavailable.empty()) return checked_plugin;
    if (chosen.version.empty()) chosen = std::move(checked_plugin);
  }
  return chosen;
}

std::vector<const OfferedFunctions::Entry*> entries_to_try(const OfferedFunctions& offered,
                                                           const std::vector<std::string>& lists) {
  std::set<const OptionSpace*> named;
  for (const auto& list : lists) {
    for (const auto name : split(list, ',')) {
      const auto spaces = offered.names().find(std::string(name));
      if (spaces.empty()) throw UsageError(unknown_name("function", name, offered.names().all_names()));
      named.insert(spaces.begin(), spaces.end());
    }
  }
  std::vector<const OfferedFunctions::Entry*> entries;
  for (const auto& entry : offered.entries()) {
    if (entry.place_in_plugin && (lists.empty() || named.contains(&entry.function->space))) entries.push_back(&entry);
  }
  if (entries.empty()) throw UsageError("the backend offers none of those functions");
  return entries;
}

ExitStatus check_plugin_command(const Invocation& invocation) {
  std::string text;
  std::string flagged;
  std::vector<std::string> functions;
  std::vector<std::string> families;
  invocation.parse("Checks that a plugin keeps the ABI's rules, and that each of its functions runs.",
                   {{"BACKEND", "NAME[:KEY=VALUE,...]", "a plugin's name or path, with any settings", &text},
                    {"-b,--backend", "NAME[:KEY=VALUE,...]", "the same, as other commands take it", &flagged},
                    family_flag(families),
                    {"--function", "NAME,...", "run only these functions (default: all)", &functions}});
  if (!text.empty() && !flagged.empty()) throw UsageError("name one backend");
  text += flagged;
  if (text.empty()) throw UsageError("name a backend, as in `ksweep check-plugin ./mine.so`");
  BackendSpec spec = parse_backend_specs({text}, "")[0];
  for (auto& [key, value] : spec.settings) value = own_or_shipped(value);
  load_families(families, {spec});

  const CheckedPlugin checked_plugin = check_builds(spec);
  const BackendInfo& info = checked_plugin.info;
  const auto unavailable = [&] {
    return UsageError(spec.label + " is unavailable, so no more can be checked: " + info.unavailable);
  };
  if (checked_plugin.version.empty() && checked_plugin.complaints.empty()) throw unavailable();
  Checklist list;
  const auto version = checked_plugin.version.empty() ? "" : fmt::format(" (ABI {})", checked_plugin.version);
  if (!list.add("versions, structs and extensions" + version, checked_plugin.complaints) ||
      !list.add("names and options", check_description(info, flags_beside_options()))) {
    return list.conclude(spec.label);
  }
  if (!info.unavailable.empty()) throw unavailable();

  Backend backend(spec);
  if (!backend.is_available()) throw UsageError(backend.unavailability());
  const CallResults calls = check_calls(backend, entries_to_try(backend.offering(), functions));
  list.add(
      fmt::format("calls and refusals ({} of {})", counted(calls.cases, "case"), counted(calls.functions, "function")),
      calls.complaints);
  if (!info.fallback.empty()) list.detail("it computes with " + info.fallback);
  if (calls.composed > 0) list.detail(fmt::format("it composes {} of those cases out of other calls", calls.composed));
  for (const auto& reason : calls.untried) list.detail(reason);
  constexpr size_t most_named = 8;
  if (!calls.faulty.empty())
    list.detail(
        fmt::format("some cases of {} fail; `ksweep sweep` finds out why", short_list(calls.faulty, most_named)));
  if (info.has_device_timer && calls.working) list.add("device timer", check_timer(backend, *calls.working));
  list.add("bad settings", check_bad_settings(backend));
  list.add("repeated opening and closing", check_reopening(backend, calls.working));
  return list.conclude(spec.label);
}

const Command check_plugin_entry(65, "check-plugin", "check that a plugin keeps the ABI's rules", check_plugin_command,
                                 "ksweep check-plugin ./mine.so\n"
                                 "ksweep check-plugin cpu_blas --function sgemv");

}  // namespace
}  // namespace ksweep

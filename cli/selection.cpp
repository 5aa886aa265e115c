#include "cli/selection.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <set>

#include "backend/plugin_search.hpp"
#include "base/text.hpp"
#include "base/usage_error.hpp"
#include "cli/backend_list.hpp"
#include "cli/family_loading.hpp"
#include "cli/variants.hpp"
#include "formats/shipped_file.hpp"
#include "formats/suite_file.hpp"

namespace ksweep {
namespace {

// Whether the name is that of a shared library, such as ./libopenblas.so, that is no plugin. Nothing of it is run.
bool is_plain_library(const std::string& name) {
  const bool is_bare = name.find('/') == std::string::npos;
  if (is_bare && !name.ends_with(".so") && name.find(".so.") == std::string::npos) return false;
  std::ifstream file(name, std::ios::binary);
  if (is_family(name)) return false;
  if (!file) return is_bare && name.starts_with("lib");  // for the loader to find
  // A plugin that has hidden or mangled its entry still holds the name, and so gets the complaint about that.
  constexpr std::string_view entry = "ksweep_plugin_entry";
  std::string block(size_t{1} << 20U, '\0');
  const auto read_from = [&](size_t start) {
    file.read(&block[start], static_cast<std::streamsize>(block.size() - start));
    return file.gcount() > 0;
  };
  if (!read_from(0) || !block.starts_with("\177ELF")) return false;
  do {
    if (block.find(entry) != std::string::npos) return false;
    std::copy(block.end() - entry.size(), block.end(), block.begin());
  } while (read_from(entry.size()));
  return true;
}

void replace_declined_defaults(BoundWalk& walk) {
  for (size_t i = 0; i < walk.space->options.size(); ++i) {
    const Option& option = walk.space->options[i];
    const auto names_it = [&](const Axis& axis) { return std::ranges::count(axis.options, i) > 0; };
    if (has_value(option.default_value) && !option.accepted.contains(option.default_value) && !option.walk.empty() &&
        std::ranges::none_of(walk.axes, names_it))
      walk.axes.emplace_back(i, std::vector{option.role == Role::size ? option.walk.back() : option.walk.front()});
  }
}

}  // namespace

Selection Selection::from(const std::vector<std::string>& words) {
  Selection selection;
  std::vector<std::string> suites;
  selection.command_line = parse_case_words(words, "", &suites);
  for (const auto& name : suites) selection.files.push_back(locate_config(with_home(name), "", "suite"));
  if (!suites.empty()) {
    selection.suite = read_suites(selection.files, selection.command_line);
    return selection;
  }
  if (selection.command_line.functions.empty()) {
    for (const auto& axis : selection.command_line.axes) {
      const auto typed = "--" + axis.options[0].text;
      if (close_name(typed, {"--function"})) throw UsageError(unknown_name("option", typed, {"--function"}));
    }
    throw UsageError("name a suite, such as ktest, or a function, as in --function sgemm");
  }
  selection.suite = {{std::exchange(selection.command_line.functions, {}), {}}};
  return selection;
}

std::vector<std::vector<BoundWalk>> Selection::bind(const std::vector<const FunctionNames*>& backends,
                                                    const std::vector<std::string>& other_flags) const {
  auto walks = bind_suite(suite, command_line, backends, other_flags);
  // A suite or a results file means the usual default where it leaves an option out.
  if (!files.empty()) return walks;
  for (auto& of_backend : walks) std::ranges::for_each(of_backend, replace_declined_defaults);
  return walks;
}

std::vector<BackendSpec> backends_named(const std::vector<std::string>& texts, const std::string& otherwise) {
  auto specs = parse_backend_specs(texts, otherwise);
  for (auto& spec : specs) {
    for (auto& [key, value] : spec.settings) value = own_or_shipped(value);
    if (spec.settings.contains("library") || !is_plain_library(spec.name)) continue;
    const std::filesystem::path path = std::exchange(spec.name, default_backend);
    spec.settings["library"] = exists(path) && !path.has_parent_path() ? "." / path : path;
  }
  return specs;
}

Flag family_flag(std::vector<std::string>& families) {
  return {"--family", "PATH", "a shared library or Python file that defines further functions; repeatable", &families};
}

Flag after_flag(std::vector<std::string>& cases) {
  return {"--after", "CASE", "run this case first, in the same process; repeatable", &cases};
}

std::vector<Assignment> open_backends(const std::vector<std::string>& texts, const std::vector<std::string>& families) {
  auto specs = backends_named(texts);
  load_families(families, specs);
  std::vector<Assignment> assignments;
  for (const auto& spec : specs) {
    for (auto& backend : open_variants(spec)) assignments.push_back({std::move(backend)});
  }
  const auto is_available = [](const Assignment& assignment) { return assignment.backend->is_available(); };
  if (std::ranges::any_of(assignments, is_available)) return assignments;
  std::string reasons;
  for (const auto& assignment : assignments)
    reasons += (reasons.empty() ? "" : "\n") + assignment.backend->unavailability();
  throw UsageError(reasons);
}

std::vector<const FunctionNames*> function_names_of(const std::vector<Assignment>& assignments) {
  std::vector<const FunctionNames*> names;
  for (const auto& assignment : assignments) names.push_back(&assignment.backend->offering().names());
  return names;
}

std::vector<std::string> functions_in(const std::vector<BoundWalk>& walks) {
  std::set<std::string> functions;
  for (const auto& walk : walks) functions.insert(walk.space->function);
  return {functions.begin(), functions.end()};
}

}  // namespace ksweep

#include "formats/suite_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/installation.hpp"
#include "base/text.hpp"
#include "base/usage_error.hpp"
#include "formats/case_lines.hpp"
#include "formats/shipped_file.hpp"
#include "formats/toml_suite.hpp"

namespace ksweep {
namespace {

const Registered<SuiteFormat> toml_entry(0, {".toml", [](const std::string& path, const WalkText& /*command_line*/) {
                                               return read_toml_suite(path);
                                             }});

}  // namespace

std::string locate_config(const std::string& name, const std::filesystem::path& folder, std::string_view what) {
  if (auto shipped = own_or_shipped(name); shipped != name) return shipped;
  std::error_code absent;
  const std::filesystem::path path(name);
  if (name == "-" || (exists(path, absent) && !is_directory(path, absent))) return name;
  if (path.has_parent_path() || path.has_extension()) {
    throw UsageError(
        fmt::format("cannot read {}: {}", name, exists(path, absent) ? "it is a folder" : "there is no such file"));
  }
  std::vector<std::string> installed;
  for (const auto& entry :
       std::filesystem::directory_iterator(installation_root() / "share/ksweep/configs" / folder, absent)) {
    if (entry.path().extension() != ".toml") continue;
    if (entry.path().stem() == name) return entry.path();
    installed.push_back(entry.path().stem());
  }
  std::ranges::sort(installed);
  throw UsageError(unknown_name(what, name, installed));
}

Suite read_suites(const std::vector<std::string>& paths, WalkText& command_line) {
  Suite suite;
  for (const auto& path : paths) {
    const auto extension = lower_case(std::filesystem::path(path).extension().string());
    const auto& formats = Registered<SuiteFormat>::all();
    const auto format = std::ranges::find(formats, extension, &SuiteFormat::extension);
    std::ranges::move(format != formats.end() ? format->read(path, command_line) : read_case_lines(path),
                      std::back_inserter(suite));
  }
  std::erase_if(command_line.axes, [](const AxisText& axis) {
    return std::ranges::count(Registered<ReaderOption>::all(), axis.options[0].text, &ReaderOption::name) > 0;
  });
  return suite;
}

}  // namespace ksweep

#include "formats/suite_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "backend/plugin_search.hpp"
#include "formats/case_lines.hpp"
#include "formats/hiptensor/configuration.hpp"
#include "formats/rocblas/logs.hpp"
#include "formats/rocsolver/log.hpp"
#include "formats/tensile/configuration.hpp"
#include "formats/toml_suite.hpp"
#include "space/text.hpp"
#include "space/usage_error.hpp"

namespace ksweep {

std::string locate_config(const std::string& name, const std::filesystem::path& folder, std::string_view what) {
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

Expansion take_expansion(WalkText& command_line) {
  auto& axes = command_line.axes;
  const auto found = std::ranges::find(axes, "expand", [](const AxisText& axis) { return axis.options[0].text; });
  if (found == axes.end()) return Expansion::guessed;
  const std::string word = found->values.size() == 1 ? lower_case(found->values[0].text) : "";
  if (word != "product" && word != "zip") throw UsageError("--expand takes one value, product or zip");
  axes.erase(found);
  return word == "zip" ? Expansion::zip : Expansion::product;
}

Suite read_suite(const std::string& path, Expansion expansion) {
  const auto extension = lower_case(std::filesystem::path(path).extension().string());
  if (extension == ".yaml" || extension == ".yml") {
    const YamlNode document = read_yaml(path);
    if (hiptensor::is_configuration(document)) return hiptensor::suite_of(document, expansion);
    if (document.find("BenchmarkProblems") != nullptr) return tensile::suite_of(document);
    if (rocblas::is_problem_list(document)) return rocblas::suite_of(document);
    throw UsageError(path,
                     "this is neither Tensile's YAML nor hipTensor's nor a list of rocBLAS's problems: it has no "
                     "BenchmarkProblems, no Tensor Data Types, and no items with a rocblas_function");
  }
  constexpr std::array logs{rocblas::bench_log, rocblas::profile_log, rocblas::hipblaslt_log, rocsolver::bench_log};
  return extension == ".toml" ? read_toml_suite(path) : read_case_lines(path, logs);
}

}  // namespace ksweep

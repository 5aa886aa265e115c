#include "cli/backend_list.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <filesystem>
#include <set>

#include "base/usage_error.hpp"

namespace ksweep {
namespace {

std::string name_in_path(const std::string& name) {
  const auto file = std::filesystem::path(name).filename().string();
  return file.substr(0, file.find('.'));
}

}  // namespace

std::vector<BackendSpec> parse_backend_specs(std::vector<std::string> texts, const std::string& otherwise) {
  if (texts.empty()) {
    const char* chosen = std::getenv("KSWEEP_BACKEND");
    texts.emplace_back(chosen != nullptr && *chosen != '\0' ? chosen : otherwise);
  }
  std::vector<BackendSpec> specs;
  std::set<std::string> labels;
  for (const auto& text : texts) {
    const auto& label = specs.emplace_back(parse_backend_spec(text)).label;
    if (!label.empty() && !labels.insert(label).second)
      throw UsageError(fmt::format("two backends have the label '{}'", label));
  }
  for (auto& spec : specs) {
    if (!spec.label.empty()) continue;
    const auto name = name_in_path(spec.name);
    spec.label = name;
    for (int number = 2; !labels.insert(spec.label).second; ++number) spec.label = fmt::format("{}-{}", name, number);
  }
  return specs;
}

}  // namespace ksweep

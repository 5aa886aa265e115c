#include "backend/backend_spec.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <set>

#include "base/text.hpp"
#include "base/usage_error.hpp"

namespace ksweep {
namespace {

std::string plugin_name(const std::string& name) {
  const auto file = std::filesystem::path(name).filename().string();
  return file.substr(0, file.find('.'));
}

}  // namespace

BackendSpec parse_backend_spec(const std::string& text) {
  const size_t colon = text.find(':');
  BackendSpec spec{text, with_home(trim(text.substr(0, colon))), ""};
  if (spec.name.empty()) throw UsageError(fmt::format("-b '{}': the backend has no name", text));
  if (colon == std::string::npos) return spec;

  std::string* value = nullptr;
  std::set<std::string_view> keys;
  for (const auto item : split(std::string_view(text).substr(colon + 1), ',')) {
    const size_t equals = item.find('=');
    if (item.empty()) continue;
    if (equals == std::string_view::npos) {
      if (value == nullptr) throw UsageError(fmt::format("-b {}: expected KEY=VALUE, but found '{}'", text, item));
      *value += fmt::format(",{}", item);  // as in env.CUDA_VISIBLE_DEVICES=0,1
      continue;
    }
    const auto key = trim(item.substr(0, equals));
    if (!keys.insert(key).second) throw UsageError(fmt::format("-b {}: {} is given twice", text, key));
    constexpr std::string_view environment_prefix = "env.";
    value = key == "label" ? &spec.label
            : key.starts_with(environment_prefix)
                ? &spec.environment[std::string(key.substr(environment_prefix.size()))]
                : &spec.settings[std::string(key)];
    *value = with_home(trim(item.substr(equals + 1)));
  }
  return spec;
}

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
    const auto name = plugin_name(spec.name);
    spec.label = name;
    for (int number = 2; !labels.insert(spec.label).second; ++number) spec.label = fmt::format("{}-{}", name, number);
  }
  return specs;
}

}  // namespace ksweep

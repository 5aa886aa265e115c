#include "backend/backend_spec.hpp"

#include <fmt/format.h>

#include <set>

#include "base/text.hpp"
#include "base/usage_error.hpp"

namespace ksweep {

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

}  // namespace ksweep

#pragma once

#include <map>
#include <string>
#include <vector>

namespace ksweep {

// What follows -b: NAME[:KEY=VALUE,...].
struct BackendSpec {
  std::string text;
  std::string name;  // or a plugin's path
  std::string label;
  std::map<std::string, std::string> settings{};     // for the plugin
  std::map<std::string, std::string> environment{};  // from env.NAME=VALUE
};

// These throw UsageError.
BackendSpec parse_backend_spec(const std::string& text);
// With no texts, the backend is KSWEEP_BACKEND's or else `otherwise`. The labels come out distinct.
std::vector<BackendSpec> parse_backend_specs(std::vector<std::string> texts, const std::string& otherwise);

}  // namespace ksweep

#pragma once

#include <map>
#include <string>

namespace ksweep {

// What follows -b: NAME[:KEY=VALUE,...].
struct BackendSpec {
  std::string text;
  std::string name;  // or a plugin's path
  std::string label;
  std::map<std::string, std::string> settings{};     // for the plugin
  std::map<std::string, std::string> environment{};  // from env.NAME=VALUE
};

// Throws UsageError.
BackendSpec parse_backend_spec(const std::string& text);

}  // namespace ksweep

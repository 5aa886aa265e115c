// Several tools have suites in YAML, so a file is told by its keys.
#pragma once

#include "formats/suite_file.hpp"
#include "tools/common/yaml_tree.hpp"

namespace ksweep {

// Register one of these to add a kind of YAML suite.
struct YamlSuiteFormat {
  std::string_view name;  // "Tensile's YAML"
  std::string_view mark;  // what such a file has: "BenchmarkProblems"
  bool (*recognises)(const YamlNode& document);
  Suite (*read)(const YamlNode& document, const WalkText& command_line);
};

}  // namespace ksweep

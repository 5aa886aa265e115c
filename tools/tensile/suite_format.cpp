#include "tools/common/yaml_suite.hpp"
#include "tools/tensile/configuration.hpp"

namespace ksweep::tensile {
namespace {

const Registered<YamlSuiteFormat> suite_entry(
    10, {"Tensile's YAML", "BenchmarkProblems",
         [](const YamlNode& document) { return document.find("BenchmarkProblems") != nullptr; },
         [](const YamlNode& document, const WalkText& /*command_line*/) { return suite_of(document); }});

}  // namespace
}  // namespace ksweep::tensile

#include "base/text.hpp"
#include "base/usage_error.hpp"
#include "tools/common/yaml_suite.hpp"
#include "tools/hiptensor/configuration.hpp"

namespace ksweep::hiptensor {
namespace {

constexpr std::string_view expand_option = "expand";

Expansion expansion_in(const WalkText& command_line) {
  const auto& axes = command_line.axes;
  const auto found = std::ranges::find(axes, expand_option, [](const AxisText& axis) { return axis.options[0].text; });
  if (found == axes.end()) return Expansion::guessed;
  const std::string word = found->values.size() == 1 ? lower_case(found->values[0].text) : "";
  if (word != "product" && word != "zip") throw UsageError("--expand takes one value, product or zip");
  return word == "zip" ? Expansion::zip : Expansion::product;
}

const Registered<ReaderOption> expand_entry(10, {expand_option});
const Registered<YamlSuiteFormat> suite_entry(20, {"hipTensor's", "Tensor Data Types", is_configuration,
                                                   [](const YamlNode& document, const WalkText& command_line) {
                                                     return suite_of(document, expansion_in(command_line));
                                                   }});

}  // namespace
}  // namespace ksweep::hiptensor

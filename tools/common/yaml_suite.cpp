#include "tools/common/yaml_suite.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/usage_error.hpp"

namespace ksweep {
namespace {

Suite read_yaml_suite(const std::string& path, const WalkText& command_line) {
  const YamlNode document = read_yaml(path);
  std::vector<std::string_view> names;
  std::vector<std::string_view> marks;
  for (const auto& format : Registered<YamlSuiteFormat>::all()) {
    if (format.recognises(document)) return format.read(document, command_line);
    names.push_back(format.name);
    marks.push_back(format.mark);
  }
  throw UsageError(
      path, fmt::format("this is neither {}: it has no {}", fmt::join(names, " nor "), fmt::join(marks, ", no ")));
}

const Registered<SuiteFormat> yaml_entry(10, {".yaml", read_yaml_suite});
const Registered<SuiteFormat> yml_entry(11, {".yml", read_yaml_suite});

}  // namespace
}  // namespace ksweep

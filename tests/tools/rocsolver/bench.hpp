#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.hpp"
#include "support/program.hpp"

namespace ksweep::test {

inline Result bench(const std::string& arguments) { return Folder().ksweep("rocsolver-bench " + arguments); }

// As scripts read them: the two lines after a heading's rule. Gives "name=value ...".
inline std::string table_under(const std::string& heading, const std::string& output) {
  const auto lines = lines_of(output);
  const auto found = std::ranges::find(lines, heading);
  if (lines.end() - found < 4) return "";
  const auto names = shell_words(found[2]);
  const auto values = shell_words(found[3]);
  std::vector<std::string> pairs;
  for (size_t i = 0; i < names.size(); ++i) pairs.push_back(names[i] + "=" + values.at(i));
  return fmt::format("{}", fmt::join(pairs, " "));
}

}  // namespace ksweep::test

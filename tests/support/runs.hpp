#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "support/program.hpp"

namespace ksweep::test {

inline std::string test_plugin(const std::string& name) { return build_path("tests/" + name + ".so"); }

// 900 small cases.
inline std::string watched_run() {
  return "run --function sgemv --M 1:30 --N 1:30 --jobs 2 -b " + test_plugin("watched");
}

inline std::string planted_sweep(const std::string& faults) {
  return fmt::format("sweep --jobs 1 --function sgemm --max-size 9 --data exact {} ", backend_with(faults));
}

// The whole lines of one type, sorted. Equal lines have equal indices, cases, statuses and digests.
inline std::vector<std::string> lines_in(const std::filesystem::path& path, const std::string& type = "case") {
  auto lines = lines_of(read_file(path));
  const auto start = fmt::format(R"({{"type":"{}")", type);
  if (!read_file(path).ends_with('\n') && !lines.empty()) lines.pop_back();
  std::erase_if(lines, [&](const std::string& line) { return !line.starts_with(start); });
  std::ranges::sort(lines);
  return lines;
}

}  // namespace ksweep::test

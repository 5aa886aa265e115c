#include "results/findings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"

namespace ksweep {

std::string summary_of(const Finding& finding) {
  return fmt::format("{}: {}; {}{}; smallest: {}", finding.function, finding.cause, counted(finding.count, "case"),
                     finding.skipped > 0 ? fmt::format(" and {} skipped", with_commas(finding.skipped)) : "",
                     finding.smallest);
}

std::string_view top_frame_of(std::string_view backtrace) { return backtrace.substr(0, backtrace.find(' ')); }

void add_indices(Finding& finding, const std::vector<uint64_t>& indices) {
  finding.indices.insert(finding.indices.end(), indices.begin(), indices.end());
  std::ranges::sort(finding.indices);
  finding.indices.resize(std::min(finding.indices.size(), Finding::most_indices));
}

std::string lost_coverage(const std::string& label, const std::vector<std::string>& functions) {
  return fmt::format("{}: lost coverage: {} no longer run{}", label, prose_list(functions, "and"),
                     functions.size() == 1 ? "s" : "");
}

std::string none_ran(const std::vector<std::string>& functions) {
  return fmt::format("no case of {} was run", prose_list(functions, "or"));
}

}  // namespace ksweep

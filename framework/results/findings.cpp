#include "results/findings.hpp"

#include <fmt/format.h>

#include "base/text.hpp"

namespace ksweep {

std::string summary_of(const Finding& finding) {
  return fmt::format("{}: {}; {}{}; smallest: {}", finding.function, finding.cause, counted(finding.count, "case"),
                     finding.skipped > 0 ? fmt::format(" and {} skipped", with_commas(finding.skipped)) : "",
                     finding.smallest);
}

std::string lost_coverage(const std::string& label, const std::vector<std::string>& functions) {
  return fmt::format("{}: lost coverage: {} no longer run{}", label, prose_list(functions, "and"),
                     functions.size() == 1 ? "s" : "");
}

std::string none_ran(const std::vector<std::string>& functions) {
  return fmt::format("no case of {} was run", prose_list(functions, "or"));
}

}  // namespace ksweep

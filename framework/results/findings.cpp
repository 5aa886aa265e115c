#include "results/findings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "results/case_text.hpp"
#include "space/text.hpp"

namespace ksweep {
namespace {

// A shard that met more of a fault's variants names them after the same first one.
bool includes(const std::string& cause, const std::string& other) {
  return cause == other || cause.starts_with(other + ", ") || cause.starts_with(other + " (");
}

}  // namespace

std::string summary_of(const Finding& finding) {
  return fmt::format("{}: {}; {}{}; smallest: {}", finding.function, finding.cause, counted(finding.count, "case"),
                     finding.skipped > 0 ? fmt::format(" and {} skipped", with_commas(finding.skipped)) : "",
                     finding.smallest);
}

void join_finding(std::vector<Finding>& findings, Finding finding) {
  const auto twin = std::ranges::find_if(findings, [&](const Finding& other) {
    return other.function == finding.function && other.backend == finding.backend && other.status == finding.status &&
           other.is_known == finding.is_known && !finding.cause.empty() &&
           (other.cause == finding.cause || other.smallest == finding.smallest);
  });
  if (twin == findings.end()) return findings.push_back(std::move(finding));

  const auto size_of = [](const Finding& one) {
    return std::pair(scale_of(one.function, one.smallest).size, one.smallest.size());
  };
  if (size_of(finding) < size_of(*twin)) std::swap(finding, *twin);
  if (includes(finding.cause, twin->cause)) {
    twin->cause = finding.cause;
  } else if (constexpr std::string_view more = ", and in other cases like those";
             !includes(twin->cause, finding.cause) && twin->cause.find(more) == std::string::npos) {
    twin->cause += more;
  }
  twin->count += finding.count;
  twin->skipped += finding.skipped;
  twin->summary = summary_of(*twin);
}

std::string lost_coverage(const std::string& label, const std::vector<std::string>& functions) {
  return fmt::format("{}: lost coverage: {} no longer run{}", label, prose_list(functions, "and"),
                     functions.size() == 1 ? "s" : "");
}

std::string none_ran(const std::vector<std::string>& functions) {
  return fmt::format("no case of {} was run", prose_list(functions, "or"));
}

}  // namespace ksweep

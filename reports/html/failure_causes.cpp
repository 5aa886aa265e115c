#include "reports/html/failure_causes.hpp"

#include <algorithm>

namespace ksweep {

FailureCauses::FailureCauses(const std::vector<FindingEntry>& entries, const RunRecord& run) : run_(&run) {
  for (size_t place = 0; place < entries.size(); ++place) {
    for (const Finding* finding : entries[place].findings)
      findings_[{finding->backend, finding->function}].emplace_back(finding, place);
  }
}

std::vector<size_t> FailureCauses::of(const std::string& function, const PageRow::Failure& failure) const {
  const auto found = findings_.find({run_->backends[failure.backend].label, function});
  if (found == findings_.end()) return {};
  std::vector<size_t> alike;
  std::vector<size_t> others;
  for (const auto& [finding, place] : found->second) {
    if (std::ranges::binary_search(finding->indices, failure.index)) return {place};
    auto& candidates = finding->status == failure.status ? alike : others;
    if (finding->indices.size() < finding->count && std::ranges::count(candidates, place) == 0)
      candidates.push_back(place);
  }
  return alike.empty() ? others : alike;
}

}  // namespace ksweep

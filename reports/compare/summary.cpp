#include "reports/compare/summary.hpp"

#include <algorithm>

namespace ksweep {

bool FunctionSummary::has_lost_coverage() const {
  return std::ranges::any_of(backends,
                             [](const BackendTally& tally) { return tally.coverage_lost_against.has_value(); });
}

uint64_t Summary::composed() const {
  uint64_t sum = 0;
  for (const auto& function : functions) {
    for (const auto& tally : function.backends) sum += tally.composed;
  }
  return sum;
}

uint64_t Summary::count(Agreement agreement) const {
  uint64_t sum = 0;
  for (const auto& function : functions) sum += function.count(agreement);
  return sum;
}

EndRecord Summary::judged(EndRecord record) const {
  record.surprises.insert(record.surprises.end(), objections.begin(), objections.end());
  if (settings.is_required) record.errors.insert(record.errors.end(), obstacles.begin(), obstacles.end());
  return record;
}

}  // namespace ksweep

#include "results/compare/summary.hpp"

namespace ksweep {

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

#include "results/baseline.hpp"

#include <tuple>

namespace ksweep {

bool KnownFault::has_pattern_of(const KnownFault& other) const {
  const auto pattern = [](const KnownFault& fault) {
    return std::tie(fault.function, fault.symptom, fault.operand, fault.repeats_alone, fault.smallest.text, fault.seed);
  };
  return pattern(*this) == pattern(other) && std::ranges::equal(when, other.when, {}, &Located::text, &Located::text);
}

std::vector<KnownFault> join_entries(std::vector<KnownFault> faults) {
  std::vector<KnownFault> entries;
  for (auto& fault : faults) {
    const auto twin = std::ranges::find_if(entries, [&](const KnownFault& entry) {
      const auto rest = [](const KnownFault& one) {
        return std::tuple(one.scope.backend, one.scope.label, one.scope.device, one.scope.kernels.empty(),
                          one.selection);
      };
      // Two entries of the file become one only if they differ in nothing but their kernels.
      const auto details = [](const KnownFault& one) { return std::tie(one.note, one.severity, one.frequency); };
      const bool stay_apart = entry.origin && fault.origin && entry.origin != fault.origin &&
                              (entry.scope.kernels.empty() || details(entry) != details(fault));
      return !stay_apart && entry.has_pattern_of(fault) && rest(entry) == rest(fault);
    });
    if (twin == entries.end()) {
      entries.push_back(std::move(fault));
      continue;
    }
    for (const auto& name : fault.scope.kernels) {
      if (std::ranges::count(twin->scope.kernels, name) == 0) twin->scope.kernels.push_back(name);
    }
    twin->severity.merge(fault.severity);
    twin->frequency = std::max(twin->frequency, fault.frequency);
    if (!fault.origin || (twin->origin && twin->origin < fault.origin)) continue;
    twin->origin = fault.origin;
    twin->note = fault.note;
  }
  return entries;
}

}  // namespace ksweep

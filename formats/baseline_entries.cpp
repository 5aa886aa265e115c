#include "formats/baseline_entries.hpp"

#include <tuple>

namespace ksweep {

bool have_same_pattern(const KnownFault& one, const KnownFault& other) {
  const auto pattern = [](const KnownFault& fault) {
    return std::tie(fault.function, fault.symptom, fault.operand, fault.repeats_alone, fault.smallest.text, fault.seed);
  };
  return pattern(one) == pattern(other) && std::ranges::equal(one.when, other.when, {}, &Located::text, &Located::text);
}

std::vector<KnownFault> join_entries(std::vector<KnownFault> faults) {
  std::vector<KnownFault> entries;
  for (auto& fault : faults) {
    const auto same = std::ranges::find_if(entries, [&](const KnownFault& entry) {
      const auto rest = [](const KnownFault& one) {
        return std::tuple(one.scope.backend, one.scope.label, one.scope.device, one.scope.kernels.empty(),
                          one.selection);
      };
      // Two entries of the file become one only if they differ in nothing but their kernels.
      const auto details = [](const KnownFault& one) { return std::tie(one.note, one.magnitude, one.frequency); };
      const bool stay_apart = entry.origin && fault.origin && entry.origin != fault.origin &&
                              (entry.scope.kernels.empty() || details(entry) != details(fault));
      return !stay_apart && have_same_pattern(entry, fault) && rest(entry) == rest(fault);
    });
    if (same == entries.end()) {
      entries.push_back(std::move(fault));
      continue;
    }
    for (const auto& name : fault.scope.kernels) {
      if (std::ranges::count(same->scope.kernels, name) == 0) same->scope.kernels.push_back(name);
    }
    same->magnitude.merge(fault.magnitude);
    same->frequency = std::max(same->frequency, fault.frequency);
    if (!fault.origin || (same->origin && same->origin < fault.origin)) continue;
    same->origin = fault.origin;
    same->note = fault.note;
  }
  return entries;
}

}  // namespace ksweep

#include "formats/baseline_entries.hpp"

#include <tuple>
#include <utility>

namespace ksweep {
namespace {

bool may_join(const KnownFault& entry, const KnownFault& fault) {
  const auto rest = [](const KnownFault& one) { return std::tuple(one.scope, one.seen_on.empty(), one.selection); };
  // Two entries of the file become one only if they differ in nothing but their kernels.
  const auto details = [](const KnownFault& one) { return std::tie(one.note, one.magnitude, one.frequency); };
  const bool stay_apart = entry.origin && fault.origin && entry.origin != fault.origin &&
                          (entry.seen_on.empty() || details(entry) != details(fault));
  return !stay_apart && have_same_pattern(entry, fault) && rest(entry) == rest(fault);
}

// Whether this run found the fault, and has a set of kernels with no such fault in that function.
bool is_new_and_absent(const KnownFault& fault, const std::vector<KnownFault>& all,
                       const std::vector<std::string>& kernel_sets) {
  const auto lacks_it = [&](const std::string& kernels) {
    return std::ranges::none_of(all, [&](const KnownFault& other) {
      return other.function == fault.function && other.symptom == fault.symptom &&
             std::ranges::count(other.seen_on, kernels) > 0;
    });
  };
  return !fault.origin && !fault.seen_on.empty() && std::ranges::any_of(kernel_sets, lacks_it);
}

}  // namespace

bool have_same_pattern(const KnownFault& one, const KnownFault& other) {
  const auto pattern = [](const KnownFault& fault) {
    return std::tie(fault.function, fault.symptom, fault.operand, fault.repeats_alone, fault.smallest.text, fault.seed);
  };
  return pattern(one) == pattern(other) && std::ranges::equal(one.when, other.when, {}, &Located::text, &Located::text);
}

std::vector<KnownFault> join_entries(std::vector<KnownFault> faults, const std::vector<std::string>& kernel_sets) {
  std::vector<KnownFault> entries;
  for (auto& fault : faults) {
    // From here on, an entry that names kernels lists them as seen.
    if (!fault.scope.kernels.empty()) {
      fault.seen_on = std::exchange(fault.scope.kernels, {});
      fault.is_absent_somewhere = true;
    }
    const auto same = std::ranges::find_if(entries, [&](const KnownFault& entry) { return may_join(entry, fault); });
    if (same == entries.end()) {
      entries.push_back(std::move(fault));
      continue;
    }
    for (const auto& name : fault.seen_on) {
      if (std::ranges::count(same->seen_on, name) == 0) same->seen_on.push_back(name);
    }
    same->is_absent_somewhere |= fault.is_absent_somewhere;
    same->magnitude.merge(fault.magnitude);
    same->frequency = std::max(same->frequency, fault.frequency);
    if (!fault.origin || (same->origin && same->origin < fault.origin)) continue;
    same->origin = fault.origin;
    same->note = fault.note;
  }
  for (auto& entry : entries) entry.is_absent_somewhere |= is_new_and_absent(entry, entries, kernel_sets);
  for (auto& entry : entries) {
    if (entry.is_absent_somewhere) entry.scope.kernels = std::exchange(entry.seen_on, {});
  }
  return entries;
}

}  // namespace ksweep

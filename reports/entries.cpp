#include "reports/entries.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "base/text.hpp"

namespace ksweep {
namespace {

// A file from before roots joins only the precisions of a routine that fail in the same words.
std::string root_key(const Finding& finding, size_t place) {
  if (!finding.root.empty()) return finding.root;
  if (finding.cause.empty() || finding.function.empty()) return fmt::format(" {}", place);
  return fmt::format("{} {}", finding.function.substr(1), finding.cause);
}

// The backend with this label and those that differ from it only in their kernels.
std::vector<const BackendRecord*> kernel_sets_of(const std::string& label, std::span<const BackendRecord> backends) {
  const auto own = std::ranges::find(backends, label, &BackendRecord::label);
  std::vector<const BackendRecord*> sets;
  for (const auto& backend : backends) {
    if (own != backends.end() && (&backend == &*own || backend.differs_only_in_kernels(*own))) sets.push_back(&backend);
  }
  return sets;
}

std::string kernels_text(const FindingEntry& entry, std::span<const BackendRecord> backends) {
  const auto sets = kernel_sets_of(entry.main().backend, backends);
  if (sets.size() < 2) return "";
  std::vector<std::string> names;
  for (const BackendRecord* set : sets) {
    if (std::ranges::count(entry.findings, set->label, &Finding::backend) > 0) names.push_back(set->kernels);
  }
  return names.size() == sets.size() ? "with every set of kernels" : "with the kernels " + prose_list(names, "and");
}

}  // namespace

std::string FindingEntry::headline() const {
  const auto text = main().cause.empty() ? main().summary : fmt::format("{}: {}", main().function, main().cause);
  return kernels.empty() ? text : fmt::format("{}, {}", text, kernels);
}

std::vector<std::string> FindingEntry::other_functions() const {
  std::vector<std::string> names;
  for (const Finding* finding : findings) {
    if (finding->function != main().function && std::ranges::count(names, finding->function) == 0)
      names.push_back(finding->function);
  }
  return names;
}

std::string FindingEntry::also_text(size_t width) const {
  const auto all = other_functions();
  std::string text;
  for (size_t shown = 1; shown <= all.size(); ++shown) {
    std::vector names(all.begin(), all.begin() + static_cast<ptrdiff_t>(shown));
    if (shown < all.size()) names.push_back(with_commas(all.size() - shown) + " more");
    const auto longer = "also reached through " + prose_list(names, "and");
    if (shown == 1 || longer.size() <= width) text = longer;
    if (longer.size() > 2 * width) break;
  }
  return text;
}

std::string FindingEntry::count_text() const {
  return counted(count, "case") + (skipped > 0 ? fmt::format(" and {} skipped", with_commas(skipped)) : "");
}

std::vector<FindingEntry> ranked_entries(std::span<const Finding> findings, std::span<const BackendRecord> backends) {
  std::vector<FindingEntry> entries;
  std::map<std::tuple<std::string, std::string, bool>, size_t> places;
  for (size_t i = 0; i < findings.size(); ++i) {
    const Finding& finding = findings[i];
    const auto sets = kernel_sets_of(finding.backend, backends);
    const auto [place, is_new] = places.try_emplace(
        {sets.empty() ? finding.backend : sets[0]->label, root_key(finding, i), finding.is_known}, entries.size());
    FindingEntry& entry = is_new ? entries.emplace_back(FindingEntry{{}, finding.severity}) : entries[place->second];
    entry.findings.push_back(&finding);
    entry.severity = std::min(entry.severity, finding.severity);
    entry.count += finding.count;
    entry.skipped += finding.skipped;
  }
  for (auto& entry : entries) {
    std::stable_partition(entry.findings.begin(), entry.findings.end(),
                          [](const Finding* one) { return one->root.starts_with(one->function + "-"); });
    entry.kernels = kernels_text(entry, backends);
  }
  // Among equals, the fault that more cases meet is the more likely to be met in use.
  std::ranges::stable_sort(entries, {}, [](const FindingEntry& entry) {
    return std::tuple(entry.is_known(), entry.severity, ~(entry.count + entry.skipped));
  });
  return entries;
}

}  // namespace ksweep

#include "reports/shard_set.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "reports/changed_library.hpp"
#include "results/findings.hpp"

namespace ksweep {

void ShardSet::note_case(const CaseRecord& record) {
  if (count_ > 1 && !record.outcome.loaded.empty()) {
    if (const auto path = changed_library(loaded_, record.outcome.loaded)) changed_libraries_.insert(*path);
    loaded_.insert(record.outcome.loaded.begin(), record.outcome.loaded.end());
  }
  if (count_ > 1 && gives_coverage(record.outcome.status) && !executed_.contains(record.function))
    executed_.emplace(record.function);
}

std::string ShardSet::missing_text() const {
  std::vector<std::string> items;
  uint64_t missing = 0;
  for (uint64_t first = 1; first <= count_;) {
    const auto present = files_.lower_bound(first);
    const uint64_t end = present == files_.end() ? count_ + 1 : present->first;
    missing += end - first;
    constexpr uint64_t most_listed = 3;
    if (end - first > most_listed) items.push_back(fmt::format("{} to {}", first, end - 1));
    for (uint64_t i = first; i < end && end - first <= most_listed; ++i) items.push_back(fmt::to_string(i));
    first = end + 1;
  }
  if (missing == 0) return "";
  return fmt::format("shard{} {} of {} {} missing", missing > 1 ? "s" : "", prose_list(items, "and"), count_,
                     missing > 1 ? "are" : "is");
}

void ShardSet::conclude(const std::string& label, EndRecord& end) const {
  if (count_ == 1) return;
  for (const auto& path : changed_libraries_)
    end.errors.push_back(fmt::format("{}: its shards loaded different builds of {}", label, path));
  for (auto file = files_.begin(); file != files_.end(); ++file) {
    if (const auto next = std::next(file); next != files_.end() && next->first == file->first) {
      end.errors.push_back(fmt::format("{}: shard {} of {} is there twice, in {} and {}", label, file->first, count_,
                                       file->second, next->second));
    }
  }
  if (const auto missing = missing_text(); !missing.empty()) end.errors.push_back(label + ": " + missing);
  if (!end.errors.empty()) return;
  std::vector<std::string> lost;
  for (const auto& function : idle_) {
    if (!executed_.contains(function)) lost.push_back(function);
  }
  if (!lost.empty()) end.surprises.push_back(lost_coverage(label, lost));
  std::vector<std::string> never_run;
  for (const auto& [function, shards] : not_run_) {
    if (shards == count_) never_run.push_back(function);
  }
  if (!never_run.empty()) end.errors.push_back(none_ran(never_run));
}

}  // namespace ksweep

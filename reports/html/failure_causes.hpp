#pragma once

#include <map>
#include <vector>

#include "reports/entries.hpp"
#include "reports/html/page_row.hpp"

namespace ksweep {

// Finds the entry of the findings under which a failure was counted. The entries must outlive it.
class FailureCauses {
 public:
  FailureCauses(const std::vector<FindingEntry>& entries, const RunRecord& run);

  // Places among the entries. There are several only if the findings do not list their cases, as in older files.
  std::vector<size_t> of(const std::string& function, const PageRow::Failure& failure) const;

 private:
  const RunRecord* run_;
  // By label and function, each finding and the place of its entry.
  std::map<std::pair<std::string, std::string>, std::vector<std::pair<const Finding*, size_t>>> findings_;
};

}  // namespace ksweep

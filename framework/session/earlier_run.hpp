#pragma once

#include <functional>

#include "results/records.hpp"
#include "space/walk.hpp"
#include "supervisor/share.hpp"

namespace ksweep {

// The finished cases of a run that a session is to carry on. Everything here throws UsageError.
class EarlierRun {
 public:
  using TakeCase = std::function<void(const CaseRecord&)>;

  EarlierRun() = default;
  EarlierRun(const EarlierRun&) = delete;
  EarlierRun& operator=(const EarlierRun&) = delete;
  virtual ~EarlierRun() = default;

  // Checks that it is this run, and takes its cases out of each backend's share.
  virtual void match(const RunRecord& run, const std::vector<const Walk*>& walks, std::vector<Share>& shares) = 0;
  // The rest is for after `match`.
  virtual bool is_whole() const = 0;
  // Gives one backend's cases, as they were recorded.
  virtual void replay(size_t backend, const TakeCase& take) const = 0;
};

}  // namespace ksweep

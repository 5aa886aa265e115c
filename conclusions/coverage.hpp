#pragma once

#include "session/baseline_judge.hpp"

namespace ksweep {

// Compares what one backend executes of each function with a baseline.
class CoverageCheck {
 public:
  // Asks the backend about a fixed sample of each function's cases, if the baseline needs that. None is executed.
  explicit CoverageCheck(const WalkedRun& run);

  // Reports lost coverage. A shard leaves to the merge whether a function ran at all.
  void check(EndRecord& end) const;
  void update(const Scope& scope, std::vector<Coverage>& entries) const;

 private:
  // The function's place in the offering, if the backend has it.
  std::optional<size_t> place_of(const std::string& function) const;
  bool is_gone(const std::string& function, const Coverage& entry) const;
  // Whether the run has just the cases on which the entry was measured, but for the seed.
  bool repeats(const Coverage& entry) const { return run_->settings->is_whole() && entry.selection == run_->selection; }

  const WalkedRun* run_;
  const OfferedFunctions* offering_;
  BackendRecord record_;
  std::vector<std::optional<double>> accepts_;  // by the function's place in the offering
};

}  // namespace ksweep

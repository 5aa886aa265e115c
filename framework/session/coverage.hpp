#pragma once

#include "findings/investigator.hpp"
#include "session/session.hpp"

namespace ksweep {

// Counts what one backend executes of each function, and compares that with a baseline.
class CoverageCount {
 public:
  // `is_whole`: the run has all the cases of its selection, with no budget or shard.
  CoverageCount(const Assignment& assignment, const Baseline& baseline, std::string selection, bool is_whole);

  void add(const Case& subject, Status status);
  // Once the walk is over: takes in the cases that were skipped for a fault, and asks the backend about a fixed sample
  // of each function's cases, if a baseline needs that. None of them is executed.
  void finish(Investigator& investigator, CaseSettings settings);

  bool has_reached(const OptionSpace& space) const { return counts_[offering_->index_of(space)].cases > 0; }
  bool has_run(const OptionSpace& space) const { return counts_[offering_->index_of(space)].executed > 0; }
  // Whether the backend has declined so many of the function's cases that more time would hardly help.
  bool has_declined(const OptionSpace& space) const {
    constexpr uint64_t many_cases = 100;
    return counts_[offering_->index_of(space)].cases >= many_cases;
  }
  // Reports lost coverage. A shard leaves to the merge whether a function ran at all.
  void check(bool is_shard, EndRecord& end) const;
  void update(const Scope& scope, std::vector<Coverage>& entries) const;

 private:
  struct Count {
    uint64_t cases = 0;
    uint64_t executed = 0;
    bool has_done_work = false;  // a case whose sizes are not 0 was executed
    std::optional<double> accepts;

    bool is_idle() const { return !has_done_work && executed < cases; }
    double executes() const { return 100 * static_cast<double>(executed) / static_cast<double>(cases); }
  };

  // Null for a function that the backend lacks.
  const Count* count_of(const std::string& function) const;
  bool is_gone(const std::string& function, const Coverage& entry) const;

  const Assignment* assignment_;
  const OfferedFunctions* offering_;
  const Baseline* baseline_;
  BackendRecord record_;
  std::string selection_;
  bool is_whole_;
  std::vector<Count> counts_;  // by the function's place in the offering
};

// Whether a size is 0.
bool is_empty_problem(const Case& subject);

}  // namespace ksweep

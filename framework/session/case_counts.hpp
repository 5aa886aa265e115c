#pragma once

#include "findings/investigator.hpp"

namespace ksweep {

// What one backend has executed of each function.
class CaseCounts {
 public:
  struct Count {
    uint64_t cases = 0;
    uint64_t executed = 0;
    bool has_done_work = false;  // a case whose sizes are not 0 was executed

    bool is_idle() const { return !has_done_work && executed < cases; }
    double executes() const { return 100 * static_cast<double>(executed) / static_cast<double>(cases); }
  };

  explicit CaseCounts(const OfferedFunctions& offering) : offering_(&offering), counts_(offering.entries().size()) {}

  void add(const Case& subject, Status status);
  // Once the walk is over: a case that was skipped for a fault counts as executed.
  void add_skipped(const Investigator& investigator);

  // By the function's place in the offering.
  const Count& operator[](size_t function) const { return counts_[function]; }
  bool has_reached(const OptionSpace& space) const { return counts_[offering_->index_of(space)].cases > 0; }
  bool has_run(const OptionSpace& space) const { return counts_[offering_->index_of(space)].executed > 0; }
  // Whether the backend has declined so many of the function's cases that more time would hardly help.
  bool has_declined(const OptionSpace& space) const {
    constexpr uint64_t many_cases = 100;
    return counts_[offering_->index_of(space)].cases >= many_cases;
  }

 private:
  const OfferedFunctions* offering_;
  std::vector<Count> counts_;
};

// Whether a size is 0.
bool is_empty_problem(const Case& subject);

}  // namespace ksweep

#pragma once

#include "findings/prober.hpp"

namespace ksweep {

// Finds the cause of one failure, by running more cases.
class Diagnosis {
 public:
  // `causes` are the function's so far, and gain the new one.
  Diagnosis(CaseRunner& runner, const CaseSettings& settings, Failure failure, std::vector<Cause>& causes);

  // Whether it fails again in a new process. Ask this first.
  bool repeats_alone();
  // Each returns the place of the cause that now accounts for the failure.
  size_t find_rule();
  // `earlier` is what its process had run before, oldest first.
  size_t find_prelude(std::vector<Case> earlier);
  // In place of all the above, for a failure that came while other threads were running these cases.
  size_t find_race(std::vector<Case> concurrent);
  double cost() const { return prober_.cost(); }

 private:
  std::optional<Failure> shrink_and_confirm();
  bool fails_after(std::vector<Case> prelude);
  std::vector<Case> shorten(std::vector<Case> prelude);
  size_t add(Cause cause);

  CaseRunner* runner_;
  Failure failure_;
  std::vector<Cause>* causes_;
  Prober prober_;
};

// Appends a cause, and puts it in one group with those that are likely the same fault.
size_t add_cause(Cause cause, std::vector<Cause>& causes);

}  // namespace ksweep

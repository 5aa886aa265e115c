#pragma once

#include <functional>

#include "run/findings/prober.hpp"

namespace ksweep {

// Finds the cause of one failure, by running more cases.
class Diagnosis {
 public:
  // `causes` are the function's so far, and gain the new one.
  Diagnosis(Worker& worker, const CaseSettings& settings, Failure failure, std::vector<Cause>& causes);

  // Whether it fails again in a new process. Ask this first.
  bool repeats_alone();
  // Each returns the place of the cause that now accounts for the failure.
  size_t find_rule();
  // `earlier` is what its process had run before, oldest first.
  size_t find_prelude(std::vector<Case> earlier);
  // For a failure that had company, instead of all the above.
  size_t find_company(std::vector<Case> company);

 private:
  std::optional<Failure> shrink_and_confirm();
  bool fails_after(std::vector<Case> prelude);
  std::vector<Case> shorten(std::vector<Case> prelude);
  size_t add(Cause cause);

  Worker* worker_;
  CaseSettings settings_;
  Failure failure_;
  std::vector<Cause>* causes_;
  Prober prober_;
};

// Appends a cause, and puts it in one group with those that it is akin to.
size_t add_cause(Cause cause, std::vector<Cause>& causes);

}  // namespace ksweep

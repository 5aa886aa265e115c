#pragma once

#include "findings/prober.hpp"

namespace ksweep {

// Finds the cause of one failure, by running more cases.
class Diagnosis {
 public:
  // `causes` are the function's so far, and gain the new one.
  Diagnosis(CaseRunner& runner, const CaseSettings& settings, Failure failure, std::vector<Cause>& causes);

  // Whether it fails again in a new process, at once or when it is run there several times. Ask this first.
  bool repeats_alone();
  // Then: whether the same inputs gave different outputs.
  bool varies() const { return varies_; }
  // In place of both, and without a new process: whether it fails every time in the same way.
  bool is_steady();
  // Each returns the place of the cause that now accounts for the failure.
  size_t find_rule();
  // The cause of another precision, if it has the same failing and passing cases here.
  std::optional<size_t> adopt(const Cause& sibling);
  // In place of all the above, for a hang on Inf or NaN. Many solvers inherit one, and each probe that hangs is dear,
  // so its rule names only the kinds of input. Nothing, if ordinary inputs hang too or the hang does not repeat.
  std::optional<size_t> find_hanging_kinds();
  // Likewise for a wrong value whose call is very slow: its rule names only the sizes from which calls are that slow.
  // Nothing, if the failure can be had quickly.
  std::optional<size_t> find_slow_sizes();
  // `earlier` is what its process had run before, oldest first.
  size_t find_prelude(std::vector<Case> earlier);
  // In place of all the above, for a failure that came while other threads were running these cases.
  size_t find_race(std::vector<Case> concurrent);
  double cost() const { return prober_.cost(); }

 private:
  std::optional<size_t> adopt_from_wrong_value();
  std::optional<Failure> shrink_and_confirm();
  size_t add_varying(const Failure& start);
  bool fails_after(std::vector<Case> prelude);
  std::vector<Case> shorten(std::vector<Case> prelude);
  size_t add(Cause cause);

  CaseRunner* runner_;
  Failure failure_;
  std::vector<Cause>* causes_;
  Prober prober_;
  bool varies_ = false;
};

// Appends a cause, and puts it in one group with those that are likely the same fault.
size_t add_cause(Cause cause, std::vector<Cause>& causes);

}  // namespace ksweep

#pragma once

#include "backend/offering.hpp"
#include "run/worker/stage.hpp"

namespace ksweep {

// Runs one case after another in this process: fill, call, check.
class Executor {
 public:
  Executor(const LoadedBackend& backend, const Offering& offering, Ledger& ledger,
           const FloatingPointState& host_state);

  // After the status `crash`, the device is beyond use and the process should end.
  void run(const Case& subject, const CaseSettings& settings, Outcome& outcome);
  const std::span<const Operand>& operands() const { return stage_.operands(); }

 private:
  // The outcome, if the case is not to be executed.
  std::optional<Outcome> decline(const Offering::Entry& entry, const CaseSettings& settings);
  void estimate(Outcome& outcome);
  Outcome execute_if_it_fits(const CaseSettings& settings);
  Outcome execute(const CaseSettings& settings);
  Outcome judge(const CaseSettings& settings);
  double time_limit(const TimeLimit& limit) const;
  double memory_needed() const;

  const LoadedBackend* backend_;
  const Offering* offering_;
  Allowances allowances_;
  LibraryCalls calls_;
  Stage stage_;
  Problem problem_;
  CallBuilder builder_;
  std::vector<OperandSpec> specs_;  // the problem's operands, then any workspace
};

}  // namespace ksweep

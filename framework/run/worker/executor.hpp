#pragma once

#include <functional>

#include "backend/offering.hpp"
#include "run/worker/stage.hpp"

namespace ksweep {

// Runs one case after another in this process: fill, call, check.
class Executor {
 public:
  Executor(const LoadedBackend& backend, const Offering& offering, Ledger& ledger,
           const FloatingPointState& host_state);

  void run(const Case& subject, const CaseSettings& settings, Outcome& outcome);
  const std::span<const Operand>& operands() const { return stage_.operands(); }

 private:
  // The outcome, if the case is not to be executed.
  std::optional<Outcome> decline(const Offering::Entry& entry, const CaseSettings& settings);
  void estimate(Outcome& outcome);
  Outcome execute_if_it_fits(const CaseSettings& settings);
  Outcome execute(const CaseSettings& settings);
  // Runs `calls`, and then fetches and judges the outputs.
  Outcome call_and_judge(const CaseSettings& settings, const std::function<void()>& calls);
  Outcome judge(const CaseSettings& settings);
  void time(const CaseSettings& settings, double first_seconds, Outcome& outcome);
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

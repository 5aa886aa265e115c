#pragma once

#include <functional>

#include "backend/offered_functions.hpp"
#include "worker/operand_buffers.hpp"
#include "worker/other_callers.hpp"

namespace ksweep {

// Runs one case after another in this process: fill, call, check.
class Executor {
 public:
  Executor(const LoadedBackend& backend, const OfferedFunctions& offering, CallWatch& watch,
           const FloatingPointState& host_state, const WorkerFiles& files = {});

  void run(const Case& subject, const CaseSettings& settings, Outcome& outcome);
  // From now on, each case that passes is called again while these others call too.
  void use_other_callers(OtherCallers& other_callers) { other_callers_ = &other_callers; }
  // Calls a case that is known to pass, unchecked, while `goes_on`. Returns false if it found no memory.
  bool keep_calling(const Case& subject, uint64_t seed, const std::function<bool()>& goes_on);
  const OperandsInUse& operands() const { return buffers_.operands(); }
  LibraryCalls& calls() { return calls_; }

 private:
  // The outcome, if the case is not to be executed.
  std::optional<Outcome> decline(const OfferedFunctions::Entry& entry, const CaseSettings& settings);
  void estimate(Outcome& outcome);
  void take_output(Outcome& outcome) const;
  Outcome execute_if_it_fits(const Case& subject, const CaseSettings& settings);
  Outcome execute(const Case& subject, const CaseSettings& settings);
  // Gives the operands their memory and values. The outcome, if the device has no room for them.
  std::optional<Outcome> prepare_operands(uint64_t seed);
  void call();
  // Runs `calls`, and then fetches and judges the outputs.
  Outcome call_and_judge(const CaseSettings& settings, const std::function<void()>& calls);
  // The same without judging. The outcome, if it went wrong already.
  std::optional<Outcome> call_and_collect(const std::function<void()>& calls);
  Outcome judge(const CaseSettings& settings);
  // The failure, if an output was left unwritten.
  std::optional<Outcome> find_unwritten();
  std::vector<Elements> written_outputs() const;
  void repeat_concurrently(const Case& subject, const CaseSettings& settings, Outcome& outcome);
  // The failure, if there is one before `goes_on` says no. Outputs with the digest `right` need no check.
  std::optional<Outcome> repeat(const CaseSettings& settings, uint64_t right, const std::function<bool()>& goes_on);
  void time(const CaseSettings& settings, double first_seconds, Outcome& outcome);
  bool has_work() const;
  std::string composition(const OfferedFunctions::Entry& entry);
  void set_limits(const TimeLimit& limit);
  double time_limit(const TimeLimit& limit) const;
  double memory_needed() const;

  const LoadedBackend* backend_;
  const OfferedFunctions* offering_;
  WorkerFiles files_;
  OtherCallers* other_callers_ = nullptr;
  Allowances allowances_;
  LibraryCalls calls_;
  OperandBuffers buffers_;
  Problem problem_;
  CallBuilder builder_;
  std::vector<OperandSpec> specs_;  // the problem's operands, then any workspace
};

}  // namespace ksweep

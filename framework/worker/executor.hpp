#pragma once

#include <functional>

#include "backend/offered_functions.hpp"
#include "function/backend_calls.hpp"
#include "worker/conduct_check.hpp"
#include "worker/operand_buffers.hpp"

namespace ksweep {

// Runs one case after another in this process: fill, call, check.
class Executor final : public BackendCalls {
 public:
  Executor(const LoadedBackend& backend, const OfferedFunctions& offering, CallWatch& watch,
           const FloatingPointState& host_state, const WorkerFiles& files = {});

  // Adds the registered checks of a library's conduct.
  void add_checks(const WorkerContext& worker);
  void add_check(std::unique_ptr<ConductCheck> check) { checks_.push_back(std::move(check)); }
  void run(const Case& subject, const CaseSettings& settings, Outcome& outcome);
  // Makes a case the current one, with its inputs, and does not call it. Returns false if it cannot be run.
  bool set_up(const Case& subject, uint64_t seed);
  const OperandsInUse& operands() const { return buffers_.operands(); }
  LibraryCalls& calls() { return calls_; }

  // These are about the current case, for a ConductCheck.
  const Problem& problem() const { return problem_; }
  double memory_needed() const;
  double time_limit(const TimeLimit& limit) const;
  std::vector<Elements> written_outputs() const;
  OperandValues inputs() const { return buffers_.inputs().first(problem_.operands().size()); }
  OperandValues outputs() const { return buffers_.outputs().first(problem_.operands().size()); }
  bool has_workspace() const { return specs_.size() > problem_.operands().size(); }
  OperandBuffers& buffers() { return buffers_; }
  void place() { buffers_.place(); }
  void prepare() { calls_.call(backend_->abi().prepare, &builder_.call()); }
  void call();
  // The same between the checks' before_call and after_call.
  void watched_call();
  // Runs `calls`, and fetches the outputs without judging them. The outcome, if it went wrong already.
  std::optional<Outcome> call_and_collect(const std::function<void()>& calls);
  // Places the operands again, runs `calls`, and returns the failure if there is one. Outputs with the digest `right`
  // are not judged again.
  std::optional<Outcome> call_again(const CaseSettings& settings, uint64_t right, const std::function<void()>& calls);
  // Another case, which is called with the given inputs and is not judged.
  struct Aside {
    Case subject;
    Step set_inputs;
    Step take_outputs;
    std::optional<std::byte> workspace_byte{};  // in place of poison, in host memory
  };
  // The outcome, if it was declined or failed.
  std::optional<Outcome> call_aside(const Aside& aside);

  const Function* offered(const std::string& name) const override;
  void call_first(const Case& subject, const Step& change_inputs, const Step& take_outputs) override;

 private:
  std::optional<Outcome> run_aside(const Aside& aside, bool makes_inputs);
  std::optional<Outcome> run_alone(const Aside& aside, const CaseSettings& settings, std::optional<uint64_t> seed);

  // The outcome, if the case is not to be executed.
  std::optional<Outcome> decline(const OfferedFunctions::Entry& entry, const CaseSettings& settings);
  void estimate(Outcome& outcome);
  void take_output(Outcome& outcome) const;
  Outcome execute_if_it_fits(const Case& subject, const CaseSettings& settings);
  Outcome execute(const Case& subject, const CaseSettings& settings);
  // Gives the operands their memory, and with a seed their values. The outcome, if either cannot be had.
  std::optional<Outcome> prepare_operands(std::optional<uint64_t> seed);
  std::string composition(const OfferedFunctions::Entry& entry);
  void set_limits(const TimeLimit& limit);

  // Runs `calls`, and then fetches and judges the outputs.
  Outcome call_and_judge(const CaseSettings& settings, const std::function<void()>& calls);
  Outcome judge(const CaseSettings& settings);
  // The failure, if an output was left unwritten.
  std::optional<Outcome> find_unwritten();

  void time(const Case& subject, const CaseSettings& settings, double first_seconds, Outcome& outcome);
  bool has_work() const;
  // With the problem's operations and bytes.
  Timing with_work(Timing timing) const;

  const LoadedBackend* backend_;
  const OfferedFunctions* offering_;
  CallWatch* watch_;
  const FloatingPointState* host_state_;
  WorkerFiles files_;
  Allowances allowances_;
  LibraryCalls calls_;
  OperandBuffers buffers_;
  Problem problem_;
  CallBuilder builder_;
  std::vector<OperandSpec> specs_;  // the problem's operands, then any workspace
  std::vector<std::unique_ptr<ConductCheck>> checks_;
  TimeLimit limit_{};
  uint64_t seed_ = 0;
  const Function* returned_function_ = nullptr;  // of the latest call that had work to do
  std::unique_ptr<Executor> aside_;
};

}  // namespace ksweep

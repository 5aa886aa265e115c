// Checks of how a library behaves, as opposed to what it computes. They hold for any function, and live in checks/.
#pragma once

#include <memory>

#include "base/registry.hpp"
#include "function/meaning.hpp"
#include "worker/library_calls.hpp"

namespace ksweep {

class Executor;

// What a check may use of its worker. All of it outlives the check.
struct WorkerContext {
  const Greeting& greeting;
  const OfferedFunctions& offering;
  SharedState& shared;
  const FloatingPointState& host_state;
  Executor& executor;
};

// The executor calls these for each case, in this order. A check overrides those that it needs.
class ConductCheck {
 public:
  ConductCheck() = default;
  ConductCheck(const ConductCheck&) = delete;
  ConductCheck& operator=(const ConductCheck&) = delete;
  virtual ~ConductCheck() = default;

  // Why the backend cannot be tested as the settings ask, or null.
  virtual const char* why_unsupported(const CaseSettings& /*settings*/) { return nullptr; }
  // The inputs have been made. A check that replaces some calls Meaning::adopt.
  virtual void after_fill(OperandValues /*inputs*/) {}
  // The operands are ready, and no call has been made. A failure ends the case.
  virtual std::optional<Outcome> try_first(const CaseSettings& /*settings*/) { return std::nullopt; }
  // Around the case's first call. The second comes even if the call is refused.
  virtual void before_call() {}
  virtual void after_call() {}
  // After any call whose outputs will be judged: the failure, if the call did damage outside its operands.
  virtual std::optional<Outcome> find_damage() { return std::nullopt; }
  // A call has touched a guard page, which is about to be closed again. No thread may still be in a call afterwards.
  virtual void stop_calls() {}
  // For a case that has not failed. It may repeat the call through the executor, and change the outcome.
  virtual void after_pass(const Case& /*subject*/, const CaseSettings& /*settings*/, Outcome& /*outcome*/) {}
  // The case was executed and is over, so a check may run others through the executor, and change the outcome.
  virtual void after_case(const Case& /*subject*/, const CaseSettings& /*settings*/, Outcome& /*outcome*/) {}
};

// Register one of these to add a check. Each worker makes its own, once its backend is open.
using MakeConductCheck = std::unique_ptr<ConductCheck> (*)(const WorkerContext&);

template <class Check>
std::unique_ptr<ConductCheck> make_check(const WorkerContext& worker) {
  return std::make_unique<Check>(worker);
}

// The condition that says to how many bytes a device's operands are aligned at least. Its words are numbers, or count
// as 1.
inline constexpr std::string_view align_option = "align";

// Register one of these to give an option to each function that a backend offers, as if the plugin had declared it.
struct AddedOption {
  std::optional<OptionInfo> (*for_backend)(const BackendInfo& backend);
};

}  // namespace ksweep

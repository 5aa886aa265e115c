// Calls that an Executor makes beside its current case, with a second Executor that has operands of its own.
#include <fmt/format.h>

#include "worker/executor.hpp"
#include "worker/fault_handler.hpp"

namespace ksweep {

const Function* Executor::offered(const std::string& name) const {
  const auto spaces = offering_->names().find(name);
  if (spaces.empty() || !offering_->entry_of(*spaces[0]).place_in_plugin) return nullptr;
  return &*offering_->entry_of(*spaces[0]).function;
}

void Executor::call_first(const Case& subject, const Step& change_inputs, const Step& take_outputs) {
  const auto failure = run_aside({subject, change_inputs, take_outputs}, true);
  if (failure && failure->ends_worker()) throw PluginError(KSWEEP_FAILED, failure->reason);
  if (failure)
    throw InputsUnavailable(fmt::format("its input comes from {}: {}", subject.space->function, failure->reason));
}

std::optional<Outcome> Executor::call_aside(const Aside& aside) {
  auto failure = run_aside(aside, false);
  calls_.call(backend_->abi().prepare, &builder_.call());
  return failure;
}

// A plugin keeps what it has planned only for its latest case, so it is then asked about the current one again.
std::optional<Outcome> Executor::run_aside(const Aside& aside, bool makes_inputs) {
  if (!aside_) {
    aside_ = std::make_unique<Executor>(*backend_, *offering_, *watch_, *host_state_, WorkerFiles{.output = -1});
    if (!checks_.empty()) FaultHandler::watch(aside_->operands());
  }
  auto failure = aside_->run_alone(aside, {.limit = limit_}, makes_inputs ? std::optional(seed_) : std::nullopt);
  aside_->buffers_.trim();
  calls_.call(backend_->abi().supports, &builder_.call());
  calls_.workspace_bytes(builder_.call());
  return failure;
}

std::optional<Outcome> Executor::run_alone(const Aside& aside, const CaseSettings& settings,
                                           std::optional<uint64_t> seed) try {
  const auto& entry = offering_->entry_of(*aside.subject.space);
  problem_.resolve(*entry.function, aside.subject);
  if (auto declined = decline(entry, settings)) return declined;
  if (auto skipped = prepare_operands(seed)) return skipped;
  aside.set_inputs(inputs());
  auto failure = call_and_collect([&] {
    buffers_.place();
    if (aside.workspace_byte && has_workspace())
      std::ranges::fill(buffers_.operand(specs_.size() - 1).buffer(), *aside.workspace_byte);
    calls_.call(backend_->abi().prepare, &builder_.call());
    call();
  });
  if (!failure) aside.take_outputs(outputs());
  return failure;
} catch (const PluginError& error) {
  return error.as_failure();
}

}  // namespace ksweep

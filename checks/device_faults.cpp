// Finds the guard on a device that a call touches, since the fault itself names no address. Every guard is opened, and
// the call is repeated while they are closed one by one: the one that was closed last is the one at which it faults.
#include <fmt/format.h>

#include "base/text.hpp"
#include "worker/executor.hpp"

namespace ksweep {
namespace {

class DeviceFaults : public ConductCheck {
 public:
  explicit DeviceFaults(const WorkerContext& worker) : executor_(&worker.executor), shared_(&worker.shared) {}

  std::optional<Outcome> try_first(const CaseSettings& settings) override {
    if (settings.locates_faults == CaseSettings::Reach::none) return std::nullopt;
    const bool looks_far = settings.locates_faults == CaseSettings::Reach::far;
    const auto guards = all_guards();
    std::optional<Outcome> fault;
    try {
      for (const auto& guard : guards) open(guard, looks_far ? KSWEEP_OPEN_ALL : KSWEEP_OPEN_NEAR);
      fault = find_fault(guards, looks_far);
    } catch (const PluginError&) {
      // The device has no memory to spare, or the call is refused. The case goes on as usual.
    }
    if (fault && needs_new_worker(*fault)) return fault;
    for (const auto& guard : guards) open(guard, KSWEEP_OPEN_NONE);
    return fault;
  }

 private:
  struct DeviceGuard {
    const OperandSpec* operand;
    ksweep_buffer* buffer;
    ksweep_side side;
    size_t canary_bytes;  // between the guard's side of the buffer and the operand

    std::string place() const {
      return fmt::format("{} of {}", side == KSWEEP_SIDE_END ? "past the end" : "before the start", operand->name);
    }
  };

  std::vector<DeviceGuard> all_guards() const {
    std::vector<DeviceGuard> guards;
    const auto operands = executor_->operands().get();
    for (size_t i = 0; i < operands.size(); ++i) {
      ksweep_buffer* buffer = executor_->buffers().device_buffer(i);
      if (buffer == nullptr) continue;
      const OperandSpec& spec = operands[i].spec();
      const size_t before = operands[i].buffer().data() - operands[i].region().data();
      guards.push_back(
          {&spec, buffer, KSWEEP_SIDE_END, operands[i].region().size() - before - operands[i].buffer().size()});
      guards.push_back({&spec, buffer, KSWEEP_SIDE_START, before + spec.layout.offset * spec.type->bytes()});
    }
    return guards;
  }

  size_t open(const DeviceGuard& guard, ksweep_opening opening) const {
    size_t written = 0;
    LibraryCalls& calls = executor_->calls();
    calls.call(calls.backend().device_guards().open_guard, guard.buffer, guard.side, opening, &written);
    return written;
  }

  std::optional<Outcome> crash_in_call() const {
    auto failure = executor_->call_and_collect([&] {
      executor_->place();
      executor_->prepare();
      executor_->call();
    });
    return failure && failure->status == Status::crash ? failure : std::nullopt;
  }

  static Outcome fault_on(const std::string& access, const DeviceGuard& guard) {
    auto outcome = Outcome::failure(Symptom::crash, "the device faulted on " + access);
    outcome.operand = guard.operand->name;
    return outcome;
  }

  // AMD's runtime ends the process at a fault, so the host is told beforehand what that would mean.
  std::optional<Outcome> fault_in_call(const std::string& access, const DeviceGuard& guard) const {
    const auto forget = [](SharedState* shared) { shared->fault[0] = shared->fault_operand[0] = '\0'; };
    const std::unique_ptr<SharedState, decltype(forget)> told(shared_, forget);
    *fmt::format_to_n(told->fault.data(), told->fault.size() - 1, "{}", access).out = '\0';
    *fmt::format_to_n(told->fault_operand.data(), told->fault_operand.size() - 1, "{}", guard.operand->name).out = '\0';
    auto crash = crash_in_call();
    if (!crash || !crash->ends_worker()) return crash;
    crash = fault_on(access, guard);
    crash->has_lost_device = true;
    return crash;
  }

  std::optional<Outcome> find_fault(const std::vector<DeviceGuard>& guards, bool looks_far) const {
    if (auto elsewhere = crash_in_call()) return elsewhere;
    for (const auto& guard : looks_far ? guards : std::vector<DeviceGuard>{}) {
      open(guard, KSWEEP_OPEN_NEAR);
      const auto access = fmt::format("an access more than {} MiB {}", KSWEEP_NEAR_GUARD_BYTES >> 20, guard.place());
      if (auto fault = fault_in_call(access, guard)) return fault;
    }
    for (const auto& guard : guards) {
      if (const size_t written = open(guard, KSWEEP_OPEN_NONE); written > 0) {
        const size_t elements = 1 + (guard.canary_bytes + written - 1) / guard.operand->type->bytes();
        return fault_on(fmt::format("a write {} {}", counted(elements, "element"), guard.place()), guard);
      }
      if (auto fault = fault_in_call("a read " + guard.place(), guard)) return fault;
    }
    return std::nullopt;
  }

  Executor* executor_;
  SharedState* shared_;
};

const Registered<MakeConductCheck> device_faults_entry(5, make_check<DeviceFaults>);

}  // namespace
}  // namespace ksweep

// --calling watching-modes and after-loading: neither a call nor loading the library may change the caller's
// floating-point modes, since they decide the results of all the caller's own arithmetic.
#include <fmt/format.h>

#include <cfenv>
#include <cstdint>
#include <utility>

#include "checks/calling.hpp"

namespace ksweep {
namespace {

#if defined(__x86_64__)
constexpr uint64_t flushing_bits = 0x8040;  // of results and of inputs

uint64_t control_bits(const femode_t& modes) {
  constexpr uint64_t exception_flags = 0x3F;
  return (modes.__mxcsr & ~exception_flags) | uint64_t{modes.__control_word} << 32U;
}
void set_flushing(femode_t& modes) { modes.__mxcsr |= flushing_bits; }
#else
constexpr uint64_t flushing_bits = 1U << 24U;  // as on Arm

uint64_t control_bits(const femode_t& modes) { return static_cast<uint64_t>(modes); }
void set_flushing([[maybe_unused]] femode_t& modes) {
#ifdef __aarch64__
  modes |= flushing_bits;
#endif
}
#endif

struct Modes {
  uint64_t bits;
  int rounding;
  int traps;
};

Modes modes_in(const FloatingPointState& state) {
  const FloatingPointState own;
  state.restore();
  femode_t modes{};
  fegetmode(&modes);
  const Modes found{control_bits(modes), fegetround(), fegetexcept()};
  own.restore();
  return found;
}

// Empty if there is no change.
std::string_view change_between(const FloatingPointState& earlier, const FloatingPointState& later) {
  const Modes before = modes_in(earlier);
  const Modes after = modes_in(later);
  if (before.bits == after.bits) return "";
  if (((before.bits ^ after.bits) & flushing_bits) != 0)
    return (after.bits & ~before.bits & flushing_bits) != 0 ? "turned on flush-to-zero" : "turned off flush-to-zero";
  if (before.rounding != after.rounding) return "changed the rounding mode";
  return before.traps != after.traps ? "changed which exceptions trap" : "changed the floating-point control register";
}

// A library that sets the usual modes, where it should put back the caller's, shows only under others.
FloatingPointState unusual_modes() {
  const FloatingPointState own;
  fesetround(FE_TOWARDZERO);
  femode_t modes{};
  fegetmode(&modes);
  set_flushing(modes);
  fesetmode(&modes);
  const FloatingPointState unusual;
  own.restore();
  return unusual;
}

class ModesAfterCall : public CallingCheck {
 public:
  explicit ModesAfterCall(const WorkerContext& worker) : CallingCheck(worker, calling::watching_modes) {}

  void before_call() override { before_first_call_ = executor().calls().library_modes(); }

 private:
  void check(const CaseSettings& settings, Outcome& outcome) override {
    auto change = change_between(before_first_call_, executor().calls().library_modes());
    // Extreme values could make an iteration that relies on the usual modes go on for ever.
    const bool tries_unusual =
        executor().problem().data_kind() == DataKind::exact && !executor().calls().backend().device_memory();
    if (change.empty()) {
      passes_again(settings, "when the call was repeated", outcome, [&] {
        change = change_by_call(worker().host_state);
        if (!change.empty() || !tries_unusual) return;
        executor().place();
        change = change_by_call(unusual_modes());
        executor().place();
        executor().call();  // the one that is judged
      });
    }
    if (!change.empty())
      outcome = Outcome::failure(Symptom::changed_modes, fmt::format("the call {} in the calling thread", change));
  }

  std::string_view change_by_call(const FloatingPointState& modes) const {
    auto& current = executor().calls().library_modes();
    const auto put_back = [&current](const FloatingPointState* earlier) { current = *earlier; };
    const FloatingPointState earlier = std::exchange(current, modes);
    const std::unique_ptr<const FloatingPointState, decltype(put_back)> guard(&earlier, put_back);
    executor().call();
    return change_between(modes, current);
  }

  FloatingPointState before_first_call_;
};

class ModesAfterLoading : public CallingCheck {
 public:
  explicit ModesAfterLoading(const WorkerContext& worker)
      : CallingCheck(worker, calling::after_loading),
        change_(change_between(worker.host_state, worker.executor.calls().library_modes())) {}

 private:
  void check(const CaseSettings& settings, Outcome& outcome) override {
    if (passes_again(settings, outcome) && !change_.empty())
      outcome = Outcome::failure(Symptom::changed_modes, fmt::format("loading the library {}", change_));
  }

  std::string_view change_;
};

const Registered<MakeConductCheck> modes_after_call_entry(22, make_check<ModesAfterCall>);
const Registered<MakeConductCheck> modes_after_loading_entry(23, make_check<ModesAfterLoading>);

}  // namespace
}  // namespace ksweep

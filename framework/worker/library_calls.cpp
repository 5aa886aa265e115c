#include "worker/library_calls.hpp"

#include <limits>

namespace ksweep {

void FloatingPointState::restore() const {
#ifdef __x86_64__
  __asm__ volatile("fnclex");  // an x87 exception that the one side has raised must not trap in the other
#endif
  fesetmode(&mode_);
}

// MMX code without `emms`, or a value left on the x87 stack, would turn the checks' long doubles into NaN.
void LibraryCalls::clear_registers() {
#ifdef __x86_64__
  __asm__ volatile("emms");
#endif
}

size_t LibraryCalls::workspace_bytes(const ksweep_call& subject) {
  size_t bytes = 0;
  if (const auto ask = backend_->abi().workspace) {
    during([&] {
      watch_->is_query.store(true, std::memory_order_relaxed);
      check(ask(backend_->abi().state, &subject, &bytes, fresh_error()));
    });
  }
  return bytes;
}

std::string_view LibraryCalls::changed_modes() const {
  library_state_.restore();
  fenv_t with_traps{};
  feholdexcept(&with_traps);
  const bool rounds_to_nearest = fegetround() == FE_TONEAREST;
  // Out of the subnormal range and back, since results and inputs can each be flushed.
  volatile double number = std::numeric_limits<double>::min();
  number = number / 2;
  number = number * 2;
  host_state_.restore();
  return number == 0 ? "turned on flush-to-zero" : rounds_to_nearest ? "" : "changed the rounding mode";
}

LibraryCalls::Entered::Entered(LibraryCalls& calls) : calls_(&calls) {
  CallWatch& watch = *calls.watch_;
  watch.is_in_call.store(true, std::memory_order_relaxed);
  watch.is_query.store(false, std::memory_order_relaxed);
  watch.allow(calls.limit_);
  if (calls.library_state_ != on_entry_) calls.library_state_.restore();
}

LibraryCalls::Entered::~Entered() {
  calls_->library_state_ = FloatingPointState();
  if (calls_->library_state_ != on_entry_) calls_->host_state_.restore();
  clear_registers();
  calls_->note_progress();
  calls_->watch_->is_in_call.store(false, std::memory_order_relaxed);
}

}  // namespace ksweep

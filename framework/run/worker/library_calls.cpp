#include "run/worker/library_calls.hpp"

#include <ctime>
#include <limits>

namespace ksweep {
namespace {

// The steady clock as of its last tick, which is several times quicker to read. A tick is at most 10 ms, the grace
// that the host adds to a deadline.
int64_t coarse_nanoseconds() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
  return now.tv_sec * int64_t{1'000'000'000} + now.tv_nsec;
}

}  // namespace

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
  constexpr double longest_limit = 1e9;  // so that the deadline fits its integer
  CallWatch& watch = *calls.watch_;
  watch.limit.store(calls.limit_, std::memory_order_relaxed);
  watch.is_in_call.store(true, std::memory_order_relaxed);
  watch.is_query.store(false, std::memory_order_relaxed);
  watch.deadline.store(coarse_nanoseconds() + static_cast<int64_t>(std::min(calls.limit_, longest_limit) * 1e9),
                       std::memory_order_release);
  if (calls.library_state_ != on_entry_) calls.library_state_.restore();
}

LibraryCalls::Entered::~Entered() {
  calls_->library_state_ = FloatingPointState();
  if (calls_->library_state_ != on_entry_) calls_->host_state_.restore();
  calls_->watch_->deadline.store(0, std::memory_order_relaxed);
  calls_->watch_->is_in_call.store(false, std::memory_order_relaxed);
}

}  // namespace ksweep

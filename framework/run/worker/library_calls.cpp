#include "run/worker/library_calls.hpp"

namespace ksweep {

LibraryCalls::Entered::Entered(LibraryCalls& calls) : calls_(&calls) {
  constexpr double longest_limit = 1e9;  // so that the deadline fits its integer
  Ledger& ledger = *calls.ledger_;
  ledger.limit.store(calls.limit_, std::memory_order_relaxed);
  ledger.is_in_call.store(true, std::memory_order_relaxed);
  ledger.deadline.store(steady_nanoseconds() + static_cast<int64_t>(std::min(calls.limit_, longest_limit) * 1e9),
                        std::memory_order_release);
  calls.library_state_.restore();
}

LibraryCalls::Entered::~Entered() {
  calls_->library_state_ = FloatingPointState();
  calls_->host_state_.restore();
  calls_->ledger_->deadline.store(0, std::memory_order_relaxed);
  calls_->ledger_->is_in_call.store(false, std::memory_order_relaxed);
}

}  // namespace ksweep

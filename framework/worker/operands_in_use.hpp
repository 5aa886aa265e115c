#pragma once

#include <atomic>
#include <span>
#include <thread>

#include "operands/operand.hpp"

namespace ksweep {

// One caller's current operands, which the signal handler of any thread may look at. The owner withdraws them before
// it changes them.
class OperandsInUse {
 public:
  // These three are for the thread that owns the operands.
  std::span<const Operand> get() const { return operands_; }
  void publish(std::span<const Operand> operands) {
    operands_ = operands;
    is_published_ = true;
  }
  void withdraw() {
    is_published_ = false;
    while (readers_ > 0) std::this_thread::yield();
    operands_ = {};
  }

  // Calls visit(operand) on each, unless they are withdrawn. It never waits.
  template <class Visit>
  void for_each(Visit visit) const {
    ++readers_;
    if (is_published_) {
      for (const Operand& operand : operands_) visit(operand);
    }
    --readers_;
  }

 private:
  std::span<const Operand> operands_;
  std::atomic<bool> is_published_ = false;
  mutable std::atomic<int> readers_ = 0;
};

}  // namespace ksweep

// An access to an operand's guard is a crash. But a new process costs a hundred times what a small case does, so the
// page is opened, the call is left to finish, and the crash is reported afterwards.
#pragma once

#include <vector>

#include "protocol/protocol.hpp"
#include "worker/operands_in_use.hpp"

namespace ksweep {

// While one exists, the first fault of a case is described in the shared state, with its frames.
class FaultHandler {
 public:
  explicit FaultHandler(SharedState& shared);
  FaultHandler(const FaultHandler&) = delete;
  FaultHandler& operator=(const FaultHandler&) = delete;
  ~FaultHandler();

  // Adds one caller's operands to those whose guards it knows.
  static void watch(const OperandsInUse& operands);
  static void watch_none();
  static bool has_survived_fault();
  // The crash that the process has survived. It closes the guards again, so no other caller may be in a call.
  static Outcome take_survived_fault();

 private:
  std::vector<std::byte> stack_;  // for when the thread's own has overflowed
};

}  // namespace ksweep

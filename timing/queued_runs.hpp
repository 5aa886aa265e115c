#pragma once

#include "ksweep/device_queue.h"
#include "worker/library_calls.hpp"

namespace ksweep {

// Repeats a call whose operands have just been placed, in rounds during which the device is never idle.
class QueuedRuns {
 public:
  QueuedRuns(LibraryCalls& calls, const ksweep_call& call, bool cold_caches);
  // False if the backend has no queue, an operand is on the host, or the device lacks the memory.
  bool can_run() const { return filler_ != nullptr; }

  struct Round {
    std::vector<double> samples;
    double host_seconds = 0;  // for all of it
    double clock_share = 1;
  };
  // The last run starts from the operands as they were placed. The others may find old results in what is only written.
  Round run_round(bool restores_everything);

 private:
  using Buffer = std::shared_ptr<ksweep_buffer>;

  LibraryCalls* calls_;
  const ksweep_call* call_;
  bool cold_caches_;
  std::optional<ksweep_device_queue> queue_;
  std::vector<std::pair<const ksweep_operand*, Buffer>> saved_;
  Buffer filler_;  // clearing it keeps the device busy, and empties its caches
  // The next round, as the last one suggests it.
  size_t clears_ = 1;
  size_t runs_ = 1;
  bool warms_caches_ = false;
};

}  // namespace ksweep

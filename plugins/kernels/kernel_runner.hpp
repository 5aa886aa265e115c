#pragma once

#include "common/call_text.hpp"
#include "kernels/plan.hpp"
#include "ksweep/plugin.hpp"

namespace ksweep::plugin {

struct KernelTarget {
  std::string language;  // "opencl" or "hip"
  std::string device;
  std::string compiler;
  int64_t most_group_items = 0;
  int64_t local_bytes = 0;
  int64_t cpu_vector_bytes = 0;  // 0 unless the device is a CPU
  bool has_double_precision = true;
  bool has_single_subnormals = true;
  int64_t compute_units = 1;
  int64_t most_shared_bytes = 0;  // for a kernel that asks for more than `local_bytes`
  Extents most_groups{};          // 0 if there is no limit
};

// Compiles and launches kernels on one device. Each kernel is compiled once.
class KernelRunner : public Interface {
 public:
  virtual const KernelTarget& target() const = 0;
  // Throws Error, with the compiler's log.
  virtual void compile(const Kernel& kernel) = 0;
  // The plan must last until the next one is prepared.
  virtual void prepare(const Plan& plan, const Call& call) = 0;
  virtual void run() = 0;
  virtual void wait() = 0;

  // For a stand-alone program.
  virtual DeviceCode device_code() const = 0;
  virtual std::string build_options(const Kernel& kernel) const = 0;
};

}  // namespace ksweep::plugin

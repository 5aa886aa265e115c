#pragma once

#include <span>
#include <vector>

#include "backend/call_builder.hpp"
#include "ksweep/staged_copies.h"
#include "operands/operand.hpp"
#include "worker/library_calls.hpp"
#include "worker/operands_in_use.hpp"

namespace ksweep {

inline constexpr const char* workspace_operand = "workspace";

// The operands of the current case, in host memory and, for a backend that has it, in device memory.
class OperandBuffers {
 public:
  explicit OperandBuffers(LibraryCalls& calls);
  OperandBuffers(const OperandBuffers&) = delete;
  OperandBuffers& operator=(const OperandBuffers&) = delete;
  ~OperandBuffers() { release_device_memory(0); }

  // Finds memory for the operands, and tells `builder` where. On a device, they are aligned to at least `alignment`.
  // Throws std::bad_alloc or PluginError.
  void assign(std::span<const OperandSpec> specs, Guard guard, size_t alignment, CallBuilder& builder);
  // The operand as the host holds it. If its lines lie gigabytes apart on a device, they are closer together here.
  OperandSpec on_host(OperandSpec spec) const;
  // Null for an operand that is not on the device.
  ksweep_buffer* device_buffer(size_t number) const { return device_buffers_[number].handle; }
  const OperandsInUse& operands() const { return in_use_; }
  std::span<const Elements> inputs() const { return inputs_; }
  std::span<const Elements> outputs() const { return outputs_; }

  // Puts the inputs where the backend will read them, and poison in the outputs. To repeat a call, only the operands
  // that hold its results are needed.
  void place(bool only_results = false);
  Operand& operand(size_t number) { return operands_[number]; }
  // Pushes the operands out of the processor's or the device's caches.
  void evict_caches();
  // Brings every operand back to the host.
  void fetch();

  struct StrayWrite {
    std::string operand;
    std::string description;
  };
  // Makes `outputs` valid, after `fetch`.
  std::optional<StrayWrite> collect();
  // Where a NaN in this value was read, if its payload tells.
  std::optional<std::string> source_of(Scalar value) const;
  // Gives back the memory of a huge case.
  void trim();

 private:
  struct DeviceBuffer {
    ksweep_buffer* handle = nullptr;
    size_t bytes = 0;
    size_t left_out = 0;  // the bytes between two lines that the host does not hold
  };

  bool is_on_device(const OperandSpec& spec) const {
    return calls_->backend().device_memory() && !spec.returned_by_value;
  }
  ksweep_guarding guarding() const { return calls_->backend().info().guarding; }
  size_t alignment_of(const OperandSpec& spec, const ksweep_call& call, size_t least);
  void assign_guarded(size_t number, const OperandSpec& spec, Guard guard, size_t alignment, CallBuilder& builder);
  void copy(size_t number, bool to_device);
  void reserve_on_device(DeviceBuffer& buffer, size_t bytes);
  void release(DeviceBuffer& buffer);
  void release_device_memory(size_t larger_than);

  LibraryCalls* calls_;
  std::optional<ksweep_staged_copies> staged_;
  std::vector<Operand> operands_;
  std::vector<DeviceBuffer> device_buffers_;
  Arena filler_;  // pushes the operands out of the caches
  DeviceBuffer device_filler_;
  OperandsInUse in_use_;
  std::vector<Elements> inputs_;
  std::vector<Elements> outputs_;
};

}  // namespace ksweep

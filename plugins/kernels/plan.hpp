// A call as plain data: kernels to launch, one after another. Providers make plans, and each device runs them or
// writes them out as a program.
#pragma once

#include <array>
#include <complex>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "ksweep/element_type.hpp"

namespace ksweep::plugin {

// Its source is `prelude` and then `body`. The kernels of one plan have the same prelude, so they also form one file.
struct Kernel {
  std::string prelude;
  std::string body;
  std::string entry;  // in HIP, also a C++ name or a template's instance
  // If the body has several kernels that are launched, all their entries. They share its global variables.
  std::vector<std::string> all_entries{};
  std::string include_folder{};
};

enum class PlanBuffer { workspace, table };

// An operand is passed as the start of its buffer, without its offset. One that lies in host memory, such as the result
// of a dot product, is copied to the device and back.
using KernelArgument = std::variant<int32_t, int64_t, Float16, float, double, std::complex<float>, std::complex<double>,
                                    const ksweep_operand*, PlanBuffer>;

using Extents = std::array<int64_t, 3>;

struct Launch {
  const Kernel* kernel;  // lives as long as its provider
  Extents groups;
  Extents group_size;
  std::vector<KernelArgument> arguments{};
  // Dynamic shared memory. An OpenCL kernel gets it as a last argument in local memory.
  std::optional<size_t> shared_bytes{};

  bool is_empty() const { return groups[0] == 0 || groups[1] == 0 || groups[2] == 0; }
};

struct Plan {
  std::vector<Launch> launches;
  size_t workspace_bytes = 0;
  std::vector<const ksweep_operand*> batches{};
  std::vector<int64_t> constants{};

  // The constants, then the offsets of each batch's members in turn. Kernels get a null pointer if there are none.
  std::vector<int64_t> table() const {
    std::vector<int64_t> offsets = constants;
    for (const auto* batch : batches)
      offsets.insert(offsets.end(), batch->batch_offsets, batch->batch_offsets + batch->batch_count);
    return offsets;
  }
};

// A scalar of a call as the kernel takes it, in F16, F32, F64, C32, C64 or I32.
inline KernelArgument scalar_argument(ksweep_type type, std::complex<double> value) {
  switch (type) {
    case KSWEEP_TYPE_F16: return Float16(value.real());
    case KSWEEP_TYPE_F32: return static_cast<float>(value.real());
    case KSWEEP_TYPE_F64: return value.real();
    case KSWEEP_TYPE_C32: return std::complex<float>(value);
    case KSWEEP_TYPE_C64: return value;
    case KSWEEP_TYPE_I32: return static_cast<int32_t>(value.real());
    default: throw UnsupportedType(element_type(type), "a kernel's scalar argument");
  }
}

inline bool is_on_host(const ksweep_operand& operand) { return operand.buffer == nullptr && operand.data != nullptr; }
inline size_t bytes_of(const ksweep_operand& operand) {
  return static_cast<size_t>(operand.buffer_elements) * element_size(operand.type);
}

constexpr int64_t ceil_div(int64_t count, int64_t size) { return (count + size - 1) / size; }
constexpr int64_t round_up(int64_t count, int64_t size) { return ceil_div(count, size) * size; }

}  // namespace ksweep::plugin

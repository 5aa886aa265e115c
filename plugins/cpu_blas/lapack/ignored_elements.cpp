#include "cpu_blas/lapack/ignored_elements.hpp"

#include <cstring>
#include <limits>

namespace ksweep::plugin {
namespace {

template <class Real>
constexpr Real marked_as_ignored = std::numeric_limits<Real>::quiet_NaN();
template <class Real>
constexpr Real unlikely_number = 0x1.2468Ap60F;

template <class Real>
bool has_bits_of(const std::byte* address, Real value) {
  return std::memcmp(address, static_cast<const void*>(&value), sizeof value) == 0;
}

template <class Real>
void replace_part(std::byte* address, bool restores) {
  const Real replacement = restores ? marked_as_ignored<Real> : unlikely_number<Real>;
  if (has_bits_of(address, restores ? unlikely_number<Real> : marked_as_ignored<Real>))
    std::memcpy(address, &replacement, sizeof replacement);
}

}  // namespace

void IgnoredElements::find(const Call& call) {
  parts_.clear();
  if (call.text("matrix") == "nan") return;
  for (const auto* const* each = call.abi().operands; *each != nullptr; ++each) {
    const ksweep_operand& operand = **each;
    const ElementType& type = element_type(operand.type);
    if (operand.access == KSWEEP_WRITE || type.is_integer) continue;
    const bool is_single = type.part_bytes == sizeof(float);
    for (int64_t i = 0; i < (operand.buffer_elements - operand.offset) * type.parts; ++i) {
      std::byte* address = static_cast<std::byte*>(operand.data) + i * type.part_bytes;
      if (is_single ? has_bits_of(address, marked_as_ignored<float>) : has_bits_of(address, marked_as_ignored<double>))
        parts_.push_back({address, is_single});
    }
  }
}

void IgnoredElements::replace(bool restores) const {
  for (const auto& [address, is_single] : parts_)
    is_single ? replace_part<float>(address, restores) : replace_part<double>(address, restores);
}

}  // namespace ksweep::plugin

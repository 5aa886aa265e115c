#include "cpu_blas/lapack/ignored_elements.hpp"

#include <bit>
#include <cstring>
#include <limits>

#include "common/blas_batch.hpp"
#include "signatures/description.hpp"

namespace ksweep::plugin {
namespace {

uint64_t bits_of(float value, size_t bytes) {
  return bytes == sizeof(float) ? std::bit_cast<uint32_t>(value) : std::bit_cast<uint64_t>(static_cast<double>(value));
}

uint64_t stand_in(size_t bytes) { return bits_of(0x1.2468Ap60F, bytes); }

bool is_whole_rectangle(const Signature& routine, const Parameter& parameter) {
  using enum OperandDescription::Structure;
  if (parameter.kind != Parameter::Kind::matrix) return false;
  if (routine.description == nullptr) return !routine.takes("uplo");
  const OperandDescription& text = *routine.description->operand(parameter.name);
  return text.storage == OperandDescription::Storage::full && text.structure != symmetric &&
         text.structure != hermitian && text.structure != triangular;
}

}  // namespace

void IgnoredElements::find(const Signature& routine, const Call& call) {
  parts_.clear();
  for (const Parameter& parameter : routine.parameters) {
    if (parameter.is_operand() && call.text("matrix") != "nan")
      find_in(call.operand(parameter.name), is_whole_rectangle(routine, parameter));
  }
}

// An element that exists but is ignored has the plain quiet NaN, of either sign. Poison has other bits.
void IgnoredElements::find_in(const ksweep_operand& operand, bool takes_poison) {
  const ElementType& type = element_type(operand.type);
  if (operand.access == KSWEEP_WRITE || type.is_integer || operand.buffer_elements == operand.offset) return;
  const uint64_t ignored = bits_of(std::numeric_limits<float>::quiet_NaN(), type.part_bytes);
  const int64_t columns = operand.rank > 1 ? operand.extents[1] : 1;
  for (int64_t line = 0; operand.strides[0] == 1 && line < operand.batch_count * columns; ++line) {
    std::byte* start = static_cast<std::byte*>(operand.data) + bytes_to_member(operand, line / columns) +
                       (operand.rank > 1 ? line % columns * operand.strides[1] * type.bytes() : 0);
    for (int64_t i = 0; i < operand.extents[0] * type.parts; ++i) {
      Part part{start + i * type.part_bytes, static_cast<size_t>(type.part_bytes), 0};
      std::memcpy(&part.bits, part.address, part.bytes);
      const bool is_poison = (part.bits & type.nan_bits) == type.nan_bits && (part.bits & type.payload_bits) != 0;
      if ((part.bits & ~type.negative_zero_bits) == ignored || (takes_poison && is_poison)) parts_.push_back(part);
    }
  }
}

void IgnoredElements::hide() const {
  for (const Part& part : parts_) {
    const uint64_t bits = stand_in(part.bytes);
    std::memcpy(part.address, &bits, part.bytes);
  }
}

void IgnoredElements::restore() const {
  for (const Part& part : parts_) {
    const uint64_t bits = stand_in(part.bytes);
    if (std::memcmp(part.address, &bits, part.bytes) == 0) std::memcpy(part.address, &part.bits, part.bytes);
  }
}

}  // namespace ksweep::plugin

#include "hip_blas/solver/spoiled_part.hpp"

#include <array>
#include <cstring>

#include "hip_blas/hip_device.hpp"
#include "ksweep/element_type.hpp"

namespace ksweep::plugin {

bool SpoiledPart::exists(Spoils part, const Call& call) {
  if (part == Spoils::unit_diagonal) return call.text("diag") == "unit";
  const bool fills_square = call.has("evect") && call.text("evect") == "vectors" && !call.has("ldz");
  return part == Spoils::other_triangle && !fills_square;
}

SpoiledPart::SpoiledPart(Spoils part, const Call& call)
    : part_(part), matrix_(&call.operand("A")), is_below_(call.text("uplo") == "upper"), saved_(download()) {}

std::vector<std::byte> SpoiledPart::download() const {
  std::vector<std::byte> bytes((matrix_->buffer_elements - matrix_->offset) * element_size(matrix_->type));
  check(hipMemcpy(bytes.data(), HipDevice::address_of(*matrix_), bytes.size(), hipMemcpyDeviceToHost), "hipMemcpy");
  return bytes;
}

void SpoiledPart::restore() const {
  auto bytes = download();
  const size_t size = element_size(matrix_->type);
  const int64_t order = matrix_->extents[0];
  for (int64_t member = 0; member < matrix_->batch_count; ++member) {
    for (int64_t j = 0; j < order; ++j) {
      const auto [row, rows] = part_ == Spoils::unit_diagonal ? std::array<int64_t, 2>{j, 1}
                               : is_below_                    ? std::array<int64_t, 2>{j + 1, order - 1 - j}
                                                              : std::array<int64_t, 2>{0, j};
      const size_t first = (matrix_->batch_offsets[member] + j * matrix_->strides[1] + row) * size;
      std::memcpy(bytes.data() + first, saved_.data() + first, rows * size);
    }
  }
  check(hipMemcpy(HipDevice::address_of(*matrix_), bytes.data(), bytes.size(), hipMemcpyHostToDevice), "hipMemcpy");
}

}  // namespace ksweep::plugin

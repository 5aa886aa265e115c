#include "hip_blas/solver/other_triangle.hpp"

#include <cstring>

#include "common/element_size.hpp"
#include "hip_blas/hip_device.hpp"

namespace ksweep::plugin {

OtherTriangle::OtherTriangle(const Call& call)
    : matrix_(&call.operand("A")), is_below_(call.text("uplo") == "upper"), saved_(download()) {}

std::vector<std::byte> OtherTriangle::download() const {
  std::vector<std::byte> bytes((matrix_->buffer_elements - matrix_->offset) * element_size(matrix_->type));
  check(hipMemcpy(bytes.data(), HipDevice::address_of(*matrix_), bytes.size(), hipMemcpyDeviceToHost), "hipMemcpy");
  return bytes;
}

void OtherTriangle::restore() const {
  auto bytes = download();
  const size_t size = element_size(matrix_->type);
  const int64_t order = matrix_->extents[0];
  for (int64_t member = 0; member < matrix_->batch_count; ++member) {
    for (int64_t j = 0; j < order; ++j) {
      const size_t first = (matrix_->batch_offsets[member] + j * matrix_->strides[1] + (is_below_ ? j + 1 : 0)) * size;
      std::memcpy(bytes.data() + first, saved_.data() + first, (is_below_ ? order - 1 - j : j) * size);
    }
  }
  check(hipMemcpy(HipDevice::address_of(*matrix_), bytes.data(), bytes.size(), hipMemcpyHostToDevice), "hipMemcpy");
}

}  // namespace ksweep::plugin

#include "opencl_blas/clblast_arguments.hpp"

#include "common/element_size.hpp"
#include "common/half.hpp"

namespace ksweep::plugin {

void ClBlastArguments::add(const BlasArgument& argument) {
  std::visit([&](const auto& value) { add(value); }, argument.value);
}

// A cl_half is an integer that holds the number's bits.
void ClBlastArguments::add(const BlasScalar& scalar) {
  const bool is_half = scalar.type == KSWEEP_TYPE_F16;
  const uint16_t half = is_half ? half_bits(scalar.value.real()) : 0;
  if (list_length_ == 0) return is_half ? call_->add_integer(half) : call_->add_number(scalar.type, scalar.value);
  const std::complex<float> single(scalar.value);
  const void* from = &scalar.value;
  if (real_type(scalar.type) == KSWEEP_TYPE_F32) from = &single;
  if (is_half) from = &half;
  const size_t size = element_size(scalar.type);
  auto& bytes = scalars_.emplace_back(list_length_ * size);
  for (size_t at = 0; at < bytes.size(); at += size) std::memcpy(&bytes[at], from, size);
  call_->add_pointer(bytes.data());
}

void ClBlastArguments::add(const ksweep_operand* operand) {
  call_->add_pointer(views_.emplace_back(OpenClDevice::view_of(*operand))());
  if (list_length_ == 0) return call_->add_integer(operand->offset + operand->batch_offsets[member_]);
  auto& offsets = offsets_.emplace_back();
  for (int64_t i = 0; i < list_length_; ++i) offsets.push_back(operand->offset + operand->batch_offsets[i]);
  call_->add_pointer(offsets.data());
}

}  // namespace ksweep::plugin

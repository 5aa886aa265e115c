#include "opencl_blas/clblast_gemm.hpp"

#include "common/element_size.hpp"

namespace ksweep::plugin {

ClBlastGemm::ClBlastGemm(const Call& call, ForeignCall& into) : form_(call), call_(&into) {
  for (const BlasFlag flag : {BlasFlag::column_major, form_.a.transposition, form_.b.transposition})
    into.add_integer(static_cast<int>(flag));
  for (const int64_t size : {form_.m, form_.n, form_.k}) into.add_integer(size);
  add_scalar(call.abi().compute_type, call.scalar("alpha"));
  add_matrix(form_.a);
  add_matrix(form_.b);
  add_scalar(call.abi().compute_type, call.scalar("beta"));
  add_matrix(form_.c);
  if (*suffix() != '\0') into.add_integer(form_.batch);
}

// GemmBatched takes a scalar and an offset for each member.
void ClBlastGemm::add_scalar(ksweep_type type, std::complex<double> value) {
  if (!form_.by_pointers) return call_->add_number(type, value);
  const std::complex<float> single(value);
  const void* from = real_type(type) == KSWEEP_TYPE_F32 ? static_cast<const void*>(&single) : &value;
  const size_t size = element_size(type);
  auto& bytes = scalars_.emplace_back(form_.batch * size);
  for (size_t at = 0; at < bytes.size(); at += size) std::memcpy(&bytes[at], from, size);
  call_->add_pointer(bytes.data());
}

void ClBlastGemm::add_matrix(const LibraryGemm::Matrix& matrix) {
  const ksweep_operand& operand = *matrix.operand;
  call_->add_pointer(views_.emplace_back(OpenClDevice::view_of(operand))());
  if (form_.by_pointers) {
    auto& offsets = offsets_.emplace_back();
    for (int64_t i = 0; i < form_.batch; ++i) offsets.push_back(operand.offset + operand.batch_offsets[i]);
    call_->add_pointer(offsets.data());
  } else {
    call_->add_integer(operand.offset);
  }
  call_->add_integer(matrix.leading);
  if (!form_.by_pointers && form_.batch > 1) call_->add_integer(matrix.stride());
}

}  // namespace ksweep::plugin

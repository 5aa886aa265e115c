#include "hip_blas/vendor_gemm.hpp"

#include "ksweep/element_type.hpp"

namespace ksweep::plugin {
namespace {

bool is_mixed(const Call& call) { return element_size(call.operand("A").type) < sizeof(float); }

}  // namespace

void require_cublas_alignment(const Call& call) {
  const LibraryGemm form(call);
  const auto is_aligned = [&](const LibraryGemm::Matrix& matrix, int64_t bytes) {
    const ksweep_operand& operand = *matrix.operand;
    if (operand.extents[0] == 0 || operand.extents[1] == 0) return true;
    // The members' offsets are not known yet, but they are evenly spaced over the buffer, in some order.
    const int64_t span =
        (operand.extents[0] - 1) * operand.strides[0] + (operand.extents[1] - 1) * operand.strides[1] + 1;
    const int64_t distance = form.batch == 1 ? 0 : (operand.buffer_elements - operand.offset - span) / (form.batch - 1);
    const auto size = static_cast<int64_t>(element_size(operand.type));
    return operand.offset * size % bytes == 0 && distance * size % bytes == 0;
  };
  if (call.abi().compute_type == KSWEEP_TYPE_I32) {
    for (const auto& matrix : {form.a, form.b}) {
      if (matrix.leading % 4 != 0 || !is_aligned(matrix, 4))
        throw Error(KSWEEP_UNSUPPORTED, "cuBLAS needs every row or column of int8 to start at a multiple of 4 bytes");
    }
  }
  if (!form.by_pointers || !is_mixed(call)) return;
  const int64_t bytes = form.k % 8 == 0 ? 16 : form.k % 2 == 0 ? 4 : 1;
  if (!is_aligned(form.a, bytes) || !is_aligned(form.b, bytes) || !is_aligned(form.c, bytes))
    throw Error(KSWEEP_UNSUPPORTED,
                "cuBLAS needs a batch's pointers aligned to 16 bytes if 8 divides K, or 4 if 2 does");
}

VendorGemm::VendorGemm(const Call& call, const Dialect& dialect, DeviceTable& pointers, ForeignCall& into)
    : form_(call) {
  const bool is_strided = form_.batch > 1 && !form_.by_pointers;
  const std::string kind = form_.by_pointers ? "Batched" : is_strided ? "StridedBatched" : "";
  function_ = is_mixed(call) ? "gemm" + kind + "Ex" : std::string(call.function()) + kind;

  const std::array matrices{form_.a, form_.b, form_.c};
  std::vector<int64_t> addresses;
  for (const auto& matrix : matrices) {
    const ksweep_operand& operand = *matrix.operand;
    for (int64_t i = 0; form_.by_pointers && i < form_.batch; ++i) {
      const std::byte* member = HipDevice::address_of(operand) + operand.batch_offsets[i] * element_size(operand.type);
      addresses.push_back(reinterpret_cast<int64_t>(member));
    }
  }
  pointers.assign(addresses);

  const ksweep_type compute_type = call.abi().compute_type;
  const auto add_scalar = [&](size_t index, const char* name) {
    element_type(compute_type).write(call.scalar(name), scalars_.at(index).data());
    into.add_pointer(scalars_.at(index).data());
  };
  const auto add_matrix = [&](int64_t index) {
    const auto& matrix = matrices.at(index);
    into.add_pointer(form_.by_pointers ? static_cast<const void*>(pointers.address() + index * form_.batch)
                                       : HipDevice::address_of(*matrix.operand));
    if (is_mixed(call)) into.add_integer(Dialect::data_code_of(matrix.operand->type));
    into.add_integer(matrix.leading);
    if (is_strided) into.add_integer(matrix.stride());
  };
  for (const auto& matrix : {form_.a, form_.b}) into.add_integer(dialect.code_of(matrix.transposition));
  for (const int64_t size : {form_.m, form_.n, form_.k}) into.add_integer(size);
  add_scalar(0, "alpha");
  add_matrix(0);
  add_matrix(1);
  add_scalar(1, "beta");
  add_matrix(2);
  if (!kind.empty()) into.add_integer(form_.batch);
  if (!is_mixed(call)) return;
  into.add_integer(dialect.compute_code_of(compute_type));
  into.add_integer(dialect.default_algorithm());
}

}  // namespace ksweep::plugin

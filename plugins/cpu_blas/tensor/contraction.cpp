#include "cpu_blas/tensor/contraction.hpp"

#include <algorithm>

#include "cpu_blas/routine_call.hpp"
#include "cpu_blas/tensor/loops.hpp"
#include "signatures/gemm_types.hpp"

namespace ksweep::plugin {
namespace {

// The modes of a copy between a tensor and the packed matrix that has these as its rows and columns.
Modes modes_of_copy(Tensor tensor, const Modes& rows, const Modes& columns) {
  Modes modes;
  int64_t step = 1;
  for (const Modes* side : {&rows, &columns}) {
    for (const auto& mode : *side) {
      const int64_t stride = mode.strides.at(tensor);
      modes.push_back({mode.extent, {tensor == tensor_d ? step : stride, 0, 0, tensor == tensor_d ? stride : step}});
      step *= mode.extent;
    }
  }
  return in_order_of(tensor_d, modes);
}

// C = alpha A transpose(B) + beta C on packed matrices.
class PackedGemm {
 public:
  PackedGemm(const TensorCall& call, const CpuLibrary::Entry& entry, void* workspace) : routine_(&gemm_for(call.type)) {
    const int64_t m = size_of(call.m);
    const int64_t n = size_of(call.n);
    const int64_t k = size_of(call.k);
    for (const auto& [name, word] : {std::pair{"order", "column"}, {"transA", "n"}, {"transB", "t"}})
      arguments_.add({.struct_size = KSWEEP_ARGUMENT_SIZE, .name = name, .kind = KSWEEP_OPTION_CHOICE, .text = word});
    for (const auto& [name, size] : {std::pair{"M", m}, {"N", n}, {"K", k}, {"lda", m}, {"ldb", n}, {"ldc", m}})
      arguments_.add({KSWEEP_ARGUMENT_SIZE, name, KSWEEP_OPTION_INTEGER, size});
    for (const auto& [name, tensor] : {std::pair{"alpha", tensor_a}, {"beta", tensor_c}}) {
      const auto scalar = call.terms.at(tensor).scalar;
      arguments_.add({KSWEEP_ARGUMENT_SIZE, name, KSWEEP_OPTION_COMPLEX, 0, scalar.real(), scalar.imag()});
    }
    auto* next = static_cast<std::byte*>(workspace);
    for (const auto& [name, count] : {std::pair{"A", m * k}, {"B", n * k}, {"C", m * n}}) {
      operands_.add({.struct_size = KSWEEP_OPERAND_SIZE, .name = name, .type = routine_->type, .data = next});
      next += count * element_size(routine_->type);
    }
    abi_ = {KSWEEP_CALL_SIZE, routine_->name.c_str(), 0, arguments_.data(), operands_.data()};
    call_.prepare(*routine_, entry, Call(abi_));
  }

  TensorView matrix(Tensor tensor) const { return view_of(*operands_.data()[tensor]); }
  void run() { call_.run(Call(abi_)); }

 private:
  const Signature* routine_;
  detail::PointerArray<ksweep_argument> arguments_;
  detail::PointerArray<ksweep_operand> operands_;
  ksweep_call abi_{};
  RoutineCall call_;
};

}  // namespace

const Signature& gemm_for(ksweep_type type) { return *find_signature("gemm", widened_for_blas(type)); }

size_t contraction_workspace(const TensorCall& call) {
  const int64_t m = size_of(call.m);
  const int64_t n = size_of(call.n);
  return ((m + n) * size_of(call.k) + m * n) * element_size(gemm_for(call.type).type);
}

void contract_by_gemm(const TensorCall& call, const CpuLibrary::Entry& gemm, void* workspace) {
  const Modes m = in_order_of(tensor_d, call.m);
  const Modes n = in_order_of(tensor_d, call.n);
  const Modes k = in_order_of(tensor_a, call.k);
  const std::array copies{modes_of_copy(tensor_a, m, k), modes_of_copy(tensor_b, n, k), modes_of_copy(tensor_c, m, n),
                          modes_of_copy(tensor_d, m, n)};
  PackedGemm product(call, gemm, workspace);
  for_each_place(call.batch, [&](const std::array<int64_t, 4>& member) {
    for (const Tensor tensor : {tensor_a, tensor_b, tensor_c}) {
      const TensorTerm& term = call.terms.at(tensor);
      if (term.operand != nullptr)
        copy_tensor(view_of(*term.operand, member.at(tensor)), term.op, product.matrix(tensor), copies.at(tensor));
    }
    product.run();
    copy_tensor(product.matrix(tensor_c), "identity", view_of(*call.terms[tensor_d].operand, member[tensor_d]),
                copies[tensor_d]);
  });
}

}  // namespace ksweep::plugin

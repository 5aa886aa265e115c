#include "cpu_blas/tensor/tensor_provider.hpp"

#include <algorithm>

#include "cpu_blas/tensor/contraction.hpp"
#include "cpu_blas/tensor/loops.hpp"

namespace ksweep::plugin {
namespace {

class TensorProvider : public Provider {
 public:
  explicit TensorProvider(const CpuLibrary& library) : library_(&library) {}

  Description describe() override {
    Description description;
    for (const std::string name : tensor_function_names)
      description.functions.push_back({name, name == "contraction" ? "composed of gemm" : "plain loops", {}, true});
    return description;
  }

  void supports(const Call& call) override {
    const TensorCall& tensors = call_.emplace(call);
    if (tensors.operation != TensorOperation::contraction) return;
    const BlasRoutine& routine = gemm_for(tensors.type);
    gemm_ = library_->find(routine);
    if (gemm_.address == nullptr) throw Error(KSWEEP_UNSUPPORTED, "the library has no " + routine.name);
    if (!library_->has_wide_integers() &&
        std::max({size_of(tensors.m), size_of(tensors.n), size_of(tensors.k)}) > INT32_MAX)
      throw Error(KSWEEP_UNSUPPORTED, "the sizes of its gemm need 64-bit integers");
  }

  size_t workspace(const Call& /*call*/) override {
    return call_->operation == TensorOperation::contraction ? contraction_workspace(*call_) : 0;
  }

  void run(const Call& call) override {
    switch (call_->operation) {
      case TensorOperation::contraction: return contract_by_gemm(*call_, gemm_, call.abi().workspace->data);
      case TensorOperation::reduction: return fold_tensor(*call_);
      default: return combine_tensors(*call_);
    }
  }

 private:
  const CpuLibrary* library_;
  std::optional<TensorCall> call_;
  CpuLibrary::Entry gemm_;
};

}  // namespace

std::unique_ptr<Provider> make_tensor_provider(const CpuLibrary& library) {
  return std::make_unique<TensorProvider>(library);
}

}  // namespace ksweep::plugin

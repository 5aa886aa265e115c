#include "cpu_blas/tensor/tensor_provider.hpp"

#include <algorithm>

#include "cpu_blas/tensor/contraction.hpp"
#include "cpu_blas/tensor/loops.hpp"

namespace ksweep::plugin {
namespace {

class TensorProvider : public Provider {
 public:
  TensorProvider(const CpuLibrary& library, bool offers_loops) : library_(&library), offers_loops_(offers_loops) {}

  Description describe() override {
    Description description;
    const bool has_gemm =
        std::ranges::any_of(std::array{KSWEEP_TYPE_F32, KSWEEP_TYPE_F64, KSWEEP_TYPE_C32, KSWEEP_TYPE_C64},
                            [&](ksweep_type type) { return library_->find(gemm_for(type)).address != nullptr; });
    for (size_t i = 0; i < tensor_function_names.size(); ++i) {
      const bool calls_gemm = static_cast<TensorOperation>(i) == TensorOperation::contraction;
      const char* note = calls_gemm ? "composed of gemm" : "ksweep's own loops, which call no library";
      if (calls_gemm ? has_gemm : offers_loops_)
        description.functions.push_back({tensor_function_names.at(i), note, {}, true});
    }
    return description;
  }

  void supports(const Call& call) override {
    const TensorCall& tensors = call_.emplace(call);
    if (tensors.operation != TensorOperation::contraction) return;
    const Signature& routine = gemm_for(tensors.type);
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

  std::string composition(const Call& /*call*/) override {
    if (call_->operation != TensorOperation::contraction) return "ksweep's own loops";
    return "ksweep's own copies around " + gemm_for(call_->type).name;
  }

 private:
  const CpuLibrary* library_;
  bool offers_loops_;
  std::optional<TensorCall> call_;
  CpuLibrary::Entry gemm_;
};

}  // namespace

std::unique_ptr<Provider> make_tensor_provider(const CpuLibrary& library, bool offers_loops) {
  return std::make_unique<TensorProvider>(library, offers_loops);
}

}  // namespace ksweep::plugin

#include "kernels/tensor/tensor_provider.hpp"

#include <algorithm>

#include "kernels/tensor/tensor_planner.hpp"

namespace ksweep::plugin {
namespace {

class TensorKernelProvider : public KernelProvider {
 public:
  TensorKernelProvider(std::unique_ptr<KernelRunner> runner, const std::optional<std::string>& tuning_path,
                       bool is_beside_vendor)
      : KernelProvider(std::move(runner)),
        tuning_(tuning_path ? Tuning(*tuning_path, target()) : Tuning()),
        is_beside_vendor_(is_beside_vendor) {}

  Description describe() override {
    Description description{.traits = description_of("").traits};
    for (const char* name : tensor_function_names)
      description.functions.push_back({name, is_beside_vendor_ ? "on the builtin kernels" : "", {}, is_beside_vendor_});
    return description;
  }

 private:
  Plan plan_for(const Call& call) override {
    const TensorCall tensors(call);
    const auto* found = std::ranges::find_if(
        precisions, [&](const Precision& one) { return one.input == tensors.type && one.output == tensors.type; });
    if (found == precisions.end()) throw UnsupportedType(element_type(tensors.type), "the builtin kernels");
    const Precision& precision = *found;
    if (precision.real_bytes() > 4 && !target().has_double_precision)
      throw Error(KSWEEP_UNSUPPORTED, "the device has no double precision");
    TensorPlanner planner(kernels_.try_emplace(tensors.type, precision, target()).first->second);
    if (tensors.operation == TensorOperation::contraction) {
      planner.contract(tensors, [&](const ProductSizes& product) {
        const Tiling tiling = tuning_.nearest(precision, product).value_or(default_tiling(precision, target()));
        tiling.check(precision, target());
        return tiling;
      });
    } else if (tensors.operation == TensorOperation::reduction) {
      planner.fold(tensors);
    } else {
      planner.combine(tensors.terms, tensors.m);
    }
    return planner.take();
  }

  bool is_run_time(const std::string& /*option*/) const override { return true; }

  Tuning tuning_;
  bool is_beside_vendor_;
  std::map<ksweep_type, TensorKernels> kernels_;
};

}  // namespace

std::unique_ptr<Provider> make_tensor_kernel_provider(std::unique_ptr<KernelRunner> runner,
                                                      const std::optional<std::string>& tuning_path,
                                                      bool is_beside_vendor) {
  return std::make_unique<TensorKernelProvider>(std::move(runner), tuning_path, is_beside_vendor);
}

}  // namespace ksweep::plugin

#include "kernels/builtin/builtin.hpp"

#include <deque>

#include "kernels/builtin/routines.hpp"

namespace ksweep::plugin {
namespace {

class Builtin : public KernelProvider {
 public:
  Builtin(std::unique_ptr<KernelRunner> runner, const std::optional<std::string>& tuning_path)
      : KernelProvider(std::move(runner)),
        name_(tuning_path ? "builtin kernels, tuned by " + *tuning_path : "builtin kernels"),
        tuning_(tuning_path ? Tuning(*tuning_path, target()) : Tuning()) {
    for (const auto& precision : precisions) {
      if (precision.real_bytes() <= 4 || target().has_double_precision) kernel_sets_.emplace_back(precision);
    }
    for (const auto& routine : builtin_routines()) {
      for (auto& kernels : kernel_sets_) {
        const Precision& precision = kernels.precision();
        if (routine.family == "gemm" || (precision.is_standard() && (routine.has_complex || precision.parts() == 1)))
          offered_.push_back({&routine, &kernels});
      }
    }
  }

  Description describe() override {
    Description description = description_of(name_);
    for (const auto& offer : offered_) {
      const Precision& precision = offer.kernels->precision();
      if (!offer.is_gemm()) {
        description.functions.push_back({precision.gemm[0] + std::string(offer.routine->family)});
        continue;
      }
      auto options = tiling_options(precision, target());
      for (const char* name : {"batch", "batching", "conjA", "conjB", "separateD"}) options.push_back({name});
      description.functions.push_back({std::string(precision.gemm), "", std::move(options)});
    }
    return description;
  }

 private:
  struct Offer {
    const BuiltinRoutine* routine;
    KernelSet* kernels;
    bool is_gemm() const { return routine->family == "gemm"; }
  };

  Plan plan_for(const Call& call) override {
    const Offer& offer = offered_[call.function_index()];
    const Precision& precision = offer.kernels->precision();
    const Tiling chosen = offer.is_gemm() ? Tiling::of(call) : Tiling{};
    Planner planner(*offer.kernels, [&](const ProductSizes& sizes) {
      const Tiling tiling =
          chosen.completed_by(tuning_.nearest(precision, sizes).value_or(default_tiling(precision, target())));
      tiling.check(precision, target());
      return tiling;
    });
    offer.routine->plan(call, planner);
    return planner.take();
  }

  bool is_run_time(const std::string& /*option*/) const override { return true; }

  std::string name_;
  Tuning tuning_;
  std::deque<KernelSet> kernel_sets_;
  std::vector<Offer> offered_;
};

}  // namespace

std::unique_ptr<Provider> make_builtin_provider(std::unique_ptr<KernelRunner> runner,
                                                const std::optional<std::string>& tuning_path) {
  return std::make_unique<Builtin>(std::move(runner), tuning_path);
}

}  // namespace ksweep::plugin

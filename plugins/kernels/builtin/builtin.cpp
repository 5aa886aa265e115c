#include "kernels/builtin/builtin.hpp"

#include <algorithm>
#include <deque>

#include "kernels/builtin/routines.hpp"
#include "kernels/builtin/tiling_by_shape.hpp"
#include "signatures/signature.hpp"

namespace ksweep::plugin {
namespace {

class Builtin : public KernelProvider {
 public:
  Builtin(std::unique_ptr<KernelRunner> runner, const std::optional<std::string>& tuning_path)
      : KernelProvider(std::move(runner)),
        name_(tuning_path ? "builtin kernels, tuned by " + *tuning_path : "builtin kernels"),
        tuning_(tuning_path ? Tuning(*tuning_path, target()) : Tuning()) {
    for (const auto& precision : precisions) {
      if (!KernelSet::can_compute(precision)) continue;
      if (precision.real_bytes() <= 4 || target().has_double_precision) kernel_sets_.emplace_back(precision);
    }
    for (const auto& routine : builtin_routines()) {
      const auto signatures = signatures_of(routine.family);
      const bool is_gemm = signatures.at(0)->facts.has_gemm_extras;
      for (auto& kernels : kernel_sets_) {
        const Precision& precision = kernels.precision();
        const auto standard = std::ranges::find(signatures, precision.input, &Signature::type);
        if (is_gemm) {
          offered_.push_back({std::string(precision.gemm), true, &routine, &kernels});
        } else if (standard != signatures.end() && (routine.has_complex || precision.parts() == 1)) {
          offered_.push_back({(*standard)->name, false, &routine, &kernels});
        }
      }
    }
  }

  Description describe() override {
    Description description = description_of(name_);
    for (const auto& offer : offered_) {
      const Precision& precision = offer.kernels->precision();
      if (!offer.is_gemm) {
        description.functions.push_back({offer.name});
        continue;
      }
      auto options = tiling_options(precision, target());
      for (const char* name : {"batch", "batching", "conjA", "conjB", "separateD"}) options.push_back({name});
      description.functions.push_back({offer.name, "", std::move(options)});
    }
    return description;
  }

 private:
  struct Offer {
    std::string name;
    bool is_gemm;  // only gemm has mixed precisions, batches and options for tiling
    const BuiltinRoutine* routine;
    KernelSet* kernels;
  };

  Plan plan_for(const Call& call) override {
    const Offer& offer = offered_[call.function_index()];
    const Precision& precision = offer.kernels->precision();
    const Tiling chosen = offer.is_gemm ? Tiling::of(call) : Tiling{};
    Planner planner(*offer.kernels, target().cpu_vector_bytes > 0, [&](const ProductSizes& sizes) {
      auto rest = tuning_.nearest(precision, sizes);
      if (!rest) {
        rest = chosen.has_tile() ? default_tiling(precision, target())
                                 : tiling_by_shape(precision, target(), sizes, chosen.split_k);
      }
      const Tiling tiling = chosen.completed_by(*rest);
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

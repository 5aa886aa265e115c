#pragma once

#include "kernels/builtin/panels.hpp"
#include "kernels/plan_builder.hpp"
#include "kernels/tensor/tensor_kernels.hpp"

namespace ksweep::plugin {

// Turns tensor calls into launches.
class TensorPlanner {
 public:
  using Terms = std::array<TensorTerm, 4>;

  explicit TensorPlanner(TensorKernels& kernels) : kernels_(&kernels), builder_(kernels.precision().sums) {}

  void contract(TensorCall call, const TilingFor& tiling_for);
  void combine(const Terms& terms, const Modes& modes) { combine_part(terms, modes, {}); }
  void fold(const TensorCall& call);

  Plan take() { return std::move(builder_.plan()); }

 private:
  using Offsets = std::array<int64_t, 4>;  // by tensor

  // `start` is where the part begins.
  void combine_part(const Terms& terms, Modes modes, const Offsets& start);
  // The list's place in the plan's table.
  int64_t add_list(const Modes& modes);

  TensorKernels* kernels_;
  PlanBuilder builder_;
};

}  // namespace ksweep::plugin

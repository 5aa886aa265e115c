#pragma once

#include "kernels/builtin/kernel_set.hpp"
#include "kernels/builtin/panels.hpp"
#include "kernels/builtin/view.hpp"
#include "kernels/plan_builder.hpp"

namespace ksweep::plugin {

// Turns operations on views into launches of the builtin kernels.
class Planner {
 public:
  using Scalar = std::complex<double>;
  struct Product {
    View left;
    View right;
  };

  Planner(KernelSet& kernels, bool is_on_cpu, TilingFor tiling_for)
      : kernels_(&kernels),
        is_on_cpu_(is_on_cpu),
        tiling_for_(std::move(tiling_for)),
        builder_(kernels.precision().sums) {}

  // d = alpha (sum of products) + beta c, for each member of a batch. The products have one inner dimension. They may
  // overlap d only if a factor is a triangle.
  void multiply(Scalar alpha, std::vector<Product> products, Scalar beta, View c, View d);
  // b = alpha inverse(triangle) b
  void solve(Scalar alpha, const View& triangle, const View& b);
  // y = alpha a x + beta y
  void multiply_vector(Scalar alpha, const View& a, const View& x, Scalar beta, const View& y);

  Plan take() { return std::move(builder_.plan()); }

 private:
  // Some members of a batch, which are in the workspace together.
  struct Pass {
    int64_t first_member;
    int64_t members;
    int64_t member_step;
  };

  // What `multiply` was given, turned so that the elements of d's columns are adjacent.
  struct Update {
    Scalar alpha;
    Scalar beta;
    View c;
    View d;
  };

  void multiply_packed(const std::vector<Product>& products, const Update& update, const Tiling& tiling);
  void multiply_direct(const Product& product, const Update& update, const Tiling& tiling);
  // The last parameters of each kernel that writes d.
  auto arguments_of(const Update& update, const Pass& pass);
  void need_workspace(int64_t bytes);
  void pack(const View& factor, const Panels& panels, int64_t first_column, int64_t columns, const Pass& pass);
  // The index in the plan's table of the pass's first member.
  int64_t members_of(const View& view, const Pass& pass);

  KernelSet* kernels_;
  bool is_on_cpu_;
  TilingFor tiling_for_;
  PlanBuilder builder_;
};

}  // namespace ksweep::plugin

#include "kernels/builtin/planner.hpp"

#include <algorithm>

namespace ksweep::plugin {

int64_t Planner::members_of(const View& view, const Pass& pass) {
  if (view.operand->batch_count == 1) return 0;
  auto& batches = builder_.plan().batches;
  if (std::ranges::count(batches, view.operand) == 0) batches.push_back(view.operand);
  return (std::ranges::find(batches, view.operand) - batches.begin()) * view.operand->batch_count + pass.first_member;
}

void Planner::pack(const View& factor, const Panels& panels, int64_t first_column, int64_t columns, const Pass& pass) {
  const int64_t items = panels.rows * ceil_div(columns, KernelSet::pack_run);
  builder_.launch(kernels_->pack(), ceil_div(items, KernelSet::group_items), pass.members, KernelSet::group_items,
                  factor.arguments(), factor.structure, members_of(factor, pass), PlanBuffer::table, factor.rows,
                  factor.columns, PlanBuffer::workspace,
                  panels.first + first_column * kernels_->precision().parts() * panels.pitch, pass.member_step,
                  panels.pitch * panels.row_length, narrowed(panels.pitch), panels.rows, columns);
}

void Planner::multiply(Scalar alpha, std::vector<Product> products, Scalar beta, View c, View d) {
  if (d.runs_along_rows()) {
    c = c.transposed();
    d = d.transposed();
    for (auto& product : products) product = {product.right.transposed(), product.left.transposed()};
  }
  const int64_t inner = products.empty() ? 0 : products[0].left.columns;
  const Tiling tiling = tiling_for_({d.rows, d.columns, inner});
  if (alpha == 0.0 || inner == 0 || d.rows == 0 || d.columns == 0) products.clear();
  if (products.empty()) alpha = 0;

  const ProductPanels panels({d.rows, d.columns, inner}, std::ssize(products), tiling, kernels_->precision());
  for (int64_t done = 0; done < d.operand->batch_count; done += panels.members_at_once) {
    const Pass pass{done, std::min(panels.members_at_once, d.operand->batch_count - done), panels.b.end()};
    size_t& workspace_bytes = builder_.plan().workspace_bytes;
    workspace_bytes = std::max<size_t>(workspace_bytes, pass.members * panels.member_bytes);
    for (int64_t i = 0; i < std::ssize(products); ++i) {
      pack(products[i].left, panels.a, i * panels.padded_inner, panels.padded_inner, pass);
      pack(products[i].right.transposed(), panels.b, i * panels.padded_inner, panels.padded_inner, pass);
    }
    builder_.launch(kernels_->multiply(tiling), panels.tiles, pass.members, tiling.group_items(), panels.arguments(),
                    d.rows, d.columns, alpha, beta, c.arguments(), members_of(c, pass), d.arguments(),
                    members_of(d, pass), PlanBuffer::table, d.triangle());
  }
}

// Splits the triangle in two and recurses, so that nearly all of the work is in matrix products.
void Planner::solve(Scalar alpha, const View& triangle, const View& b) {
  if (alpha == 0.0 || b.rows == 0 || b.columns == 0) return multiply(0, {}, 0, b, b);
  if (triangle.triangle() == View::upper) return solve(alpha, triangle.reversed(), b.reversed());
  const int64_t order = triangle.rows;
  if (order <= KernelSet::solved_at_once) {
    return builder_.launch(kernels_->substitute(), ceil_div(b.columns, KernelSet::group_items), 1,
                           KernelSet::group_items, triangle.arguments(), triangle.structure, narrowed(order), b.columns,
                           alpha, b.arguments());
  }
  const int64_t half = round_up(ceil_div(order, 2), KernelSet::solved_at_once);
  const int64_t rest = order - half;
  const View solved = b.block(0, 0, half, b.columns);
  const View unsolved = b.block(half, 0, rest, b.columns);
  solve(alpha, triangle.block(0, 0, half, half), solved);
  multiply(-1, {{triangle.block(half, 0, rest, half), solved}}, alpha, unsolved, unsolved);
  solve(1, triangle.block(half, half, rest, rest), unsolved);
}

void Planner::multiply_vector(Scalar alpha, const View& a, const View& x, Scalar beta, const View& y) {
  const int64_t rows = a.columns == 0 ? 0 : a.rows;  // BLAS leaves y alone if the matrix is empty
  builder_.launch(kernels_->multiply_vector(), ceil_div(rows, KernelSet::rows_in_group), 1, KernelSet::group_items,
                  a.arguments(), a.structure, rows, alpha == 0.0 ? 0 : a.columns, alpha, x.arguments(), beta,
                  y.arguments());
}

}  // namespace ksweep::plugin

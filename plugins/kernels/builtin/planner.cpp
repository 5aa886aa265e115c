#include "kernels/builtin/planner.hpp"

#include <algorithm>
#include <bit>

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

auto Planner::arguments_of(const Update& update, const Pass& pass) {
  const auto& [alpha, beta, c, d] = update;
  const int64_t c_members = members_of(c, pass);
  return std::tuple(d.rows, d.columns, alpha, beta, c.arguments(), c_members, d.arguments(), members_of(d, pass),
                    PlanBuffer::table, d.triangle());
}

void Planner::need_workspace(int64_t bytes) {
  builder_.plan().workspace_bytes = std::max<size_t>(builder_.plan().workspace_bytes, bytes);
}

void Planner::multiply_packed(const std::vector<Product>& products, const Update& update, const Tiling& tiling) {
  const View& d = update.d;
  const int64_t inner = products.empty() ? 0 : products[0].left.columns;
  const ProductPanels panels({d.rows, d.columns, inner}, std::ssize(products), tiling, kernels_->precision());
  for (int64_t done = 0; done < d.operand->batch_count; done += panels.members_at_once) {
    const Pass pass{done, std::min(panels.members_at_once, d.operand->batch_count - done), panels.b.end()};
    need_workspace(pass.members * panels.member_bytes);
    for (int64_t i = 0; i < std::ssize(products); ++i) {
      pack(products[i].left, panels.a, i * panels.padded_inner, panels.padded_inner, pass);
      pack(products[i].right.transposed(), panels.b, i * panels.padded_inner, panels.padded_inner, pass);
    }
    builder_.launch(kernels_->multiply(tiling), panels.tiles, pass.members, tiling.group_items(), panels.arguments(),
                    arguments_of(update, pass));
  }
}

void Planner::multiply_direct(const Product& product, const Update& update, const Tiling& tiling) {
  const View& a = product.left;
  const View b = product.right.transposed();
  const View& d = update.d;
  constexpr int64_t dot_slab = KernelSet::group_items * KernelSet::terms_at_once;
  constexpr int64_t most_dot_splits = 256;
  const bool is_dot = d.rows == 1 && d.columns == 1 && tiling.split_k > 1 && a.columns > dot_slab;
  const Tiling for_dot{1, 1, dot_slab, 1, 1, 1, Tiling::direct, std::min(tiling.split_k, most_dot_splits)};
  const ProductSplits splits({d.rows, d.columns, a.columns}, is_dot ? for_dot : tiling, kernels_->precision());
  for (int64_t done = 0; done < d.operand->batch_count; done += splits.members_at_once) {
    const Pass pass{done, std::min(splits.members_at_once, d.operand->batch_count - done), 0};
    need_workspace(pass.members * splits.member_bytes);
    const int64_t a_members = members_of(a, pass);
    const int64_t b_members = members_of(b, pass);
    // Without splits there is no workspace, and the kernel uses no pointer to one.
    const PlanBuffer partial = splits.count > 1 ? PlanBuffer::workspace : PlanBuffer::table;
    const std::tuple first_arguments(a.arguments(), a.structure, a_members, b.arguments(), b.structure, b_members,
                                     a.columns, splits.length, narrowed(splits.count), partial);
    if (is_dot) {
      builder_.launch(kernels_->dot_splits(), splits.groups, pass.members, KernelSet::group_items, first_arguments,
                      PlanBuffer::table);
    } else {
      builder_.launch(kernels_->product_for(tiling), splits.groups, pass.members, tiling.group_items(), first_arguments,
                      splits.rows, arguments_of(update, pass));
    }
    if (splits.count == 1) continue;
    const auto slices =
        std::bit_ceil<uint32_t>(std::min<int64_t>(ceil_div(splits.count, 2 * KernelSet::terms_at_once), 16));
    builder_.launch(kernels_->add_splits(), ceil_div(d.rows * d.columns * slices, KernelSet::group_items), pass.members,
                    KernelSet::group_items, partial, splits.rows, narrowed(splits.count), narrowed(slices),
                    arguments_of(update, pass));
  }
}

void Planner::multiply(Scalar alpha, std::vector<Product> products, Scalar beta, View c, View d) {
  if (d.runs_along_rows()) {
    c = c.transposed();
    d = d.transposed();
    for (auto& product : products) product = {product.right.transposed(), product.left.transposed()};
  }
  const int64_t inner = products.empty() ? 0 : products[0].left.columns;
  const bool needs_packing =
      products.size() != 1 || products[0].left.triangle() != 0 || products[0].right.triangle() != 0;
  const Tiling tiling = tiling_for_({d.rows, d.columns, inner, d.operand->batch_count, needs_packing});
  if (alpha == 0.0 || inner == 0 || d.rows == 0 || d.columns == 0) return multiply_packed({}, {0, beta, c, d}, tiling);
  if (needs_packing || !tiling.is_direct()) return multiply_packed(products, {alpha, beta, c, d}, tiling);
  multiply_direct(products[0], {alpha, beta, c, d}, tiling);
}

// Splits the triangle in two and recurses, so that nearly all of the work is in matrix products.
void Planner::solve(Scalar alpha, const View& triangle, const View& b) {
  if (alpha == 0.0 || b.rows == 0 || b.columns == 0) return multiply(0, {}, 0, b, b);
  const bool is_upper = triangle.triangle() == View::upper;
  const int64_t order = triangle.rows;
  const int64_t at_once = is_on_cpu_ ? KernelSet::solved_at_once : kernels_->solved_rows();
  if (order <= at_once) {
    const View lower = is_upper ? triangle.reversed() : triangle;
    const std::tuple arguments(lower.arguments(), lower.structure, narrowed(order), b.columns, alpha,
                               (is_upper ? b.reversed() : b).arguments());
    if (is_on_cpu_)
      return builder_.launch(kernels_->substitute(), ceil_div(b.columns, KernelSet::group_items), 1,
                             KernelSet::group_items, arguments);
    return builder_.launch(kernels_->substitute_in_panels(), ceil_div(b.columns, KernelSet::solved_columns), 1,
                           KernelSet::solving_items, arguments);
  }
  const int64_t half = round_up(ceil_div(order, 2), at_once);
  const std::array<int64_t, 2> starts{0, half};
  const std::array lengths{half, order - half};
  const auto rows_of_b = [&](size_t i) { return b.block(starts.at(i), 0, lengths.at(i), b.columns); };
  const auto part = [&](size_t i, size_t j) {
    return triangle.block(starts.at(i), starts.at(j), lengths.at(i), lengths.at(j));
  };
  const size_t first = is_upper ? 1 : 0;
  const size_t second = 1 - first;
  solve(alpha, part(first, first), rows_of_b(first));
  multiply(-1, {{part(second, first), rows_of_b(first)}}, alpha, rows_of_b(second), rows_of_b(second));
  solve(1, part(second, second), rows_of_b(second));
}

void Planner::multiply_vector(Scalar alpha, const View& a, const View& x, Scalar beta, const View& y) {
  const int64_t rows = a.columns == 0 ? 0 : a.rows;  // BLAS leaves y alone if the matrix is empty
  builder_.launch(kernels_->multiply_vector(), ceil_div(rows, KernelSet::rows_in_group), 1, KernelSet::group_items,
                  a.arguments(), a.structure, rows, alpha == 0.0 ? 0 : a.columns, alpha, x.arguments(), beta,
                  y.arguments());
}

}  // namespace ksweep::plugin

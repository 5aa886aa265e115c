#include "common/builtin/planner.hpp"

#include <algorithm>
#include <limits>

namespace ksweep::plugin {
namespace {

// A large batch goes through the workspace in passes of this size.
constexpr int64_t pass_bytes = int64_t{256} << 20U;
constexpr int64_t most_members_in_pass = 65535;  // a grid's second dimension
constexpr size_t most_launches = 250'000;        // planning comes before the check for memory
constexpr int64_t widest_vector = 16;

int32_t narrowed(int64_t count) {
  if (count > std::numeric_limits<int32_t>::max()) throw Error(KSWEEP_UNSUPPORTED, "it is too large for one launch");
  return static_cast<int32_t>(count);
}

int64_t product_of(int64_t first, int64_t second) {
  constexpr double most = 0x1p56;
  if (static_cast<double>(first) * static_cast<double>(second) > most)
    throw Error(KSWEEP_UNSUPPORTED, "it is too large for any device");
  return first * second;
}

}  // namespace

int64_t Planner::Panels::end() const { return first + round_up(product_of(rows, row_length), widest_vector); }

template <class... Arguments>
void Planner::launch(const Kernel& kernel, int64_t groups, int64_t members, int64_t items,
                     const Arguments&... arguments) {
  if (plan_.launches.size() == most_launches) throw Error(KSWEEP_UNSUPPORTED, "it needs too many launches");
  plan_.launches.push_back({&kernel, {narrowed(groups), members, 1}, {items, 1, 1}});
  (add(arguments), ...);
}

void Planner::add(const View& view) {
  add(view.operand);
  for (const int64_t number : {view.first, view.row_step, view.column_step}) add(number);
}

void Planner::add(Scalar scalar) {
  for (const double part : {scalar.real(), scalar.imag()})
    add(scalar_argument(real_type(kernels_->precision().sums), part));
}

int64_t Planner::members_of(const View& view, const Pass& pass) {
  if (view.operand->batch_count == 1) return 0;
  auto& batches = plan_.batches;
  if (std::ranges::count(batches, view.operand) == 0) batches.push_back(view.operand);
  return (std::ranges::find(batches, view.operand) - batches.begin()) * view.operand->batch_count + pass.first_member;
}

void Planner::pack(const View& factor, const Panels& panels, int64_t first_column, int64_t columns, const Pass& pass) {
  const int64_t items = panels.rows * ceil_div(columns, KernelSet::pack_run);
  launch(kernels_->pack(), ceil_div(items, KernelSet::group_items), pass.members, KernelSet::group_items, factor,
         factor.structure, members_of(factor, pass), PlanBuffer::table, factor.rows, factor.columns,
         PlanBuffer::workspace, panels.first + first_column * kernels_->precision().parts() * panels.pitch,
         pass.member_step, panels.pitch * panels.row_length, narrowed(panels.pitch), panels.rows, columns);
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

  const Precision& precision = kernels_->precision();
  const int64_t padded_inner = round_up(inner, tiling.tile_k);
  const int64_t depth = padded_inner * std::ssize(products);
  const auto panels_of = [&](int64_t first, int64_t rows, int64_t tile, int64_t work) {
    const int64_t pitch = tiling.is_staged() ? std::clamp(round_up(rows, tiling.vector), tiling.vector, tile) : work;
    return Panels{first, pitch, round_up(rows, pitch), depth * precision.parts()};
  };
  const Panels a = panels_of(0, d.rows, tiling.tile_m, tiling.work_m);
  const Panels b = panels_of(a.end(), d.columns, tiling.tile_n, tiling.work_n);
  const int64_t member_bytes = std::max<int64_t>(b.end(), 1) * precision.real_bytes();
  const int64_t at_once = std::clamp<int64_t>(pass_bytes / member_bytes, 1, most_members_in_pass);
  const int64_t tiles = product_of(ceil_div(d.rows, tiling.tile_m), ceil_div(d.columns, tiling.tile_n));

  for (int64_t done = 0; done < d.operand->batch_count; done += at_once) {
    const Pass pass{done, std::min(at_once, d.operand->batch_count - done), b.end()};
    plan_.workspace_bytes = std::max<size_t>(plan_.workspace_bytes, pass.members * member_bytes);
    for (int64_t i = 0; i < std::ssize(products); ++i) {
      pack(products[i].left, a, i * padded_inner, padded_inner, pass);
      pack(products[i].right.transposed(), b, i * padded_inner, padded_inner, pass);
    }
    launch(kernels_->multiply(tiling), tiles, pass.members, tiling.group_items(), PlanBuffer::workspace,
           pass.member_step, narrowed(a.pitch), b.first, narrowed(b.pitch), narrowed(depth / tiling.tile_k), d.rows,
           d.columns, alpha, beta, c, members_of(c, pass), d, members_of(d, pass), PlanBuffer::table, d.triangle());
  }
}

// By halves, so that nearly all of the work is in products.
void Planner::solve(Scalar alpha, const View& triangle, const View& b) {
  if (alpha == 0.0 || b.rows == 0 || b.columns == 0) return multiply(0, {}, 0, b, b);
  if (triangle.triangle() == View::upper) return solve(alpha, triangle.reversed(), b.reversed());
  const int64_t order = triangle.rows;
  if (order <= KernelSet::solved_at_once) {
    return launch(kernels_->substitute(), ceil_div(b.columns, KernelSet::group_items), 1, KernelSet::group_items,
                  triangle, triangle.structure, narrowed(order), b.columns, alpha, b);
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
  launch(kernels_->multiply_vector(), ceil_div(rows, KernelSet::rows_in_group), 1, KernelSet::group_items, a,
         a.structure, rows, alpha == 0.0 ? 0 : a.columns, alpha, x, beta, y);
}

}  // namespace ksweep::plugin

#include "kernels/tensor/tensor_planner.hpp"

#include <algorithm>
#include <bit>

namespace ksweep::plugin {
namespace {

int64_t first_of(const ksweep_operand& operand) { return operand.offset + operand.origin; }

// The arguments for a kernel's TERM macro. An absent term gets D's buffer, and does not read it.
auto term_arguments(const TensorPlanner::Terms& terms, Tensor tensor, int64_t start = 0) {
  const TensorTerm& term = terms.at(tensor);
  const ksweep_operand* operand = term.operand != nullptr ? term.operand : terms[tensor_d].operand;
  return std::tuple(operand, first_of(*operand) + start, term.scalar, operator_code(term.op),
                    operator_code(term.operand != nullptr ? term.join : "none"));
}

int64_t least_stride(Tensor tensor, const Modes& modes) {
  const int64_t stride = modes.empty() ? 0 : std::abs(in_order_of(tensor, modes)[0].strides.at(tensor));
  return stride == 0 ? INT64_MAX : stride;
}

// Moves the tensor's fastest mode from one list to another.
void move_fastest(Tensor tensor, Modes& from, Modes& to) {
  from = in_order_of(tensor, from);
  to.push_back(from.front());
  from.erase(from.begin());
}

void swap_factors(TensorCall& call) {
  std::swap(call.terms[tensor_a].operand, call.terms[tensor_b].operand);
  std::swap(call.terms[tensor_a].op, call.terms[tensor_b].op);
  std::swap(call.m, call.n);
  for (Modes* modes : {&call.m, &call.n, &call.k, &call.batch}) {
    for (auto& mode : *modes) std::swap(mode.strides[tensor_a], mode.strides[tensor_b]);
  }
}

// Where `list_places` leaves a group of modes in the workspace, counted in 64-bit integers.
struct PlaceList {
  int64_t first;
  int64_t count;

  int64_t of(Tensor tensor) const { return first + static_cast<int64_t>(tensor) * count; }
  int64_t end() const { return first + 4 * count; }
};

}  // namespace

int64_t TensorPlanner::add_list(const Modes& modes) {
  auto& table = builder_.plan().constants;
  const auto place = std::ssize(table);
  table.push_back(std::ssize(modes));
  for (const auto& mode : modes) {
    table.push_back(mode.extent);
    table.insert(table.end(), mode.strides.begin(), mode.strides.end());
  }
  return place;
}

void TensorPlanner::combine_part(const Terms& terms, Modes modes, const Offsets& start) {
  const int64_t side = kernels_->tile_side();
  const bool is_straight =
      modes.empty() || in_order_of(tensor_a, modes)[0].strides == in_order_of(tensor_d, modes)[0].strides;
  Modes along;
  Modes across;
  while (!modes.empty() && !is_straight && std::min(size_of(along), size_of(across)) < side) {
    const bool is_along = size_of(along) <= size_of(across);
    move_fastest(is_along ? tensor_a : tensor_d, modes, is_along ? along : across);
  }
  while (!modes.empty() && is_straight && size_of(along) < side) {
    const int64_t piece = ceil_div(side, size_of(along));
    move_fastest(tensor_a, modes, along);
    if (size_of(modes) >= side || along.back().extent < 2 * piece) continue;
    // The other modes are too short for the tile's second side, so this mode is split. Its remainder gets its own
    // launch.
    const Mode whole = along.back();
    Mode pieces{whole.extent / piece};
    Offsets later = start;
    for (size_t i = 0; i < start.size(); ++i) {
      pieces.strides.at(i) = whole.strides.at(i) * piece;
      later.at(i) += pieces.strides.at(i) * pieces.extent;
    }
    Modes remainder = along;
    remainder.back().extent %= piece;
    remainder.insert(remainder.end(), modes.begin(), modes.end());
    if (size_of(remainder) > 0) combine_part(terms, remainder, later);
    along.back().extent = piece;
    modes.push_back(pieces);
  }
  modes = in_order_of(tensor_d, modes);
  if (is_straight) std::swap(across, modes);

  const TensorTerm& d = terms[tensor_d];
  const int64_t tiles = ceil_div(size_of(along), side) * ceil_div(size_of(across), side) * size_of(modes);
  builder_.launch(kernels_->combine(terms), tiles, 1, kernels_->tile_items(), PlanBuffer::table, add_list(along),
                  size_of(along), add_list(across), size_of(across), add_list(modes), int32_t{is_straight ? 1 : 0},
                  term_arguments(terms, tensor_a, start[tensor_a]), term_arguments(terms, tensor_b, start[tensor_b]),
                  term_arguments(terms, tensor_c, start[tensor_c]), d.operand, first_of(*d.operand) + start[tensor_d],
                  operator_code(d.op));
}

void TensorPlanner::fold(const TensorCall& call) {
  const Modes kept = in_order_of(tensor_a, call.m);
  const Modes folded = in_order_of(tensor_a, call.k);
  const int64_t outputs = size_of(kept);
  const int64_t items = kernels_->tile_items();
  const auto covering = [](int64_t count, int64_t most) {
    return static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(std::min(count, most))));
  };
  const auto width_for = [&](int64_t terms, bool are_adjacent) {
    return std::max(items / covering(terms, items), are_adjacent ? covering(outputs, items / 4) : 1);
  };
  const ksweep_operand* d = call.terms[tensor_d].operand;
  const auto launch = [&](int64_t terms, bool are_adjacent, bool reads_partials, int64_t splits) {
    const int64_t width = width_for(terms, are_adjacent);
    builder_.launch(kernels_->fold(call.terms), ceil_div(outputs, width), splits, items, PlanBuffer::table,
                    add_list(kept), outputs, add_list(folded), terms, narrowed(width), int32_t{are_adjacent ? 1 : 0},
                    scalar_argument(kernels_->precision().sums, neutral_element(call.terms[tensor_a].join)),
                    PlanBuffer::workspace, int32_t{reads_partials ? 1 : 0}, splits,
                    term_arguments(call.terms, tensor_a), term_arguments(call.terms, tensor_c), d, first_of(*d));
  };

  // Enough work-groups to fill a large GPU, if each work-item then still has a fair number of terms.
  constexpr int64_t enough_groups = 2048;
  constexpr int64_t fair_terms = 16;
  const bool are_adjacent = least_stride(tensor_a, kept) < least_stride(tensor_a, folded);
  const int64_t width = width_for(size_of(folded), are_adjacent);
  const int64_t splits = std::max<int64_t>(
      1, std::min(enough_groups / ceil_div(outputs, width), size_of(folded) / (items / width * fair_terms)));
  builder_.plan().workspace_bytes = (splits > 1 ? splits * outputs : 1) * kernels_->precision().real_bytes();
  launch(size_of(folded), are_adjacent, false, splits);
  if (splits > 1) launch(splits, true, true, 1);
}

void TensorPlanner::contract(TensorCall call, const TilingFor& tiling_for) {
  auto& terms = call.terms;
  if (TensorTerm& c = terms[tensor_c]; c.operand != nullptr && c.op != "identity") {
    // `multiply` knows no operators, so D starts as op(C).
    Modes modes;
    for (Modes* group : {&call.m, &call.n, &call.batch}) {
      for (auto& mode : *group) {
        modes.push_back({mode.extent, {mode.strides[tensor_c], 0, 0, mode.strides[tensor_d]}});
        mode.strides[tensor_c] = mode.strides[tensor_d];
      }
    }
    combine({{{c.operand, 1, c.op}, {}, {}, terms[tensor_d]}}, modes);
    c.operand = terms[tensor_d].operand;
  }
  if (least_stride(tensor_d, call.n) < least_stride(tensor_d, call.m)) swap_factors(call);
  const Tensor k_follows = least_stride(tensor_b, call.k) < least_stride(tensor_a, call.k) ? tensor_b : tensor_a;

  const Precision& precision = kernels_->precision();
  const ProductSizes sizes{size_of(call.m), size_of(call.n), size_of(call.k)};
  const Tiling tiling = tiling_for(sizes);
  const ProductPanels panels(sizes, 1, tiling, precision);
  const int64_t members = size_of(call.batch);
  int64_t next_list = ceil_div(std::min(members, panels.members_at_once) * panels.member_bytes, sizeof(int64_t));
  const auto list_places = [&](Tensor order, const Modes& modes) {
    const PlaceList list{next_list, size_of(modes)};
    builder_.launch(kernels_->list_places(), ceil_div(list.count, KernelSet::group_items), 1, KernelSet::group_items,
                    PlanBuffer::table, add_list(in_order_of(order, modes)), list.count, PlanBuffer::workspace,
                    list.first);
    next_list = list.end();
    return list;
  };
  const PlaceList m = list_places(tensor_d, call.m);
  const PlaceList n = list_places(tensor_b, call.n);
  const PlaceList k = list_places(k_follows, call.k);
  const PlaceList batch = list_places(tensor_d, call.batch);
  builder_.plan().workspace_bytes = next_list * sizeof(int64_t);

  const auto matrix = [&](Tensor tensor, const PlaceList& rows, const PlaceList& columns) {
    const ksweep_operand* operand = terms.at(tensor).operand;
    return std::tuple(operand, first_of(*operand), rows.of(tensor), columns.of(tensor));
  };
  const Tensor c = terms[tensor_c].operand != nullptr ? tensor_c : tensor_d;
  for (int64_t done = 0; done < members; done += panels.members_at_once) {
    const int64_t in_pass = std::min(panels.members_at_once, members - done);
    const auto pack = [&](Tensor tensor, const PlaceList& rows, const Panels& into) {
      const int64_t items = into.rows * ceil_div(panels.padded_inner, KernelSet::pack_run);
      builder_.launch(kernels_->pack(terms.at(tensor)), ceil_div(items, KernelSet::group_items), in_pass,
                      KernelSet::group_items, matrix(tensor, rows, k), operator_code(terms.at(tensor).op),
                      batch.of(tensor) + done, PlanBuffer::workspace, rows.count, k.count, PlanBuffer::workspace,
                      into.first, panels.b.end(), into.pitch * into.row_length, narrowed(into.pitch), into.rows,
                      panels.padded_inner);
    };
    pack(tensor_a, m, panels.a);
    pack(tensor_b, n, panels.b);
    builder_.launch(kernels_->multiply(tiling), panels.tiles, in_pass, tiling.group_items(), panels.arguments(),
                    m.count, n.count, terms[tensor_a].scalar, terms[tensor_c].scalar, matrix(c, m, n),
                    batch.of(c) + done, matrix(tensor_d, m, n), batch.of(tensor_d) + done, PlanBuffer::workspace,
                    int32_t{0});
  }
}

}  // namespace ksweep::plugin

// Tensor operations as plain loops. They compute in double precision, whatever the compute type.
#pragma once

#include "common/tensor_call.hpp"

namespace ksweep::plugin {

// Each element of `to` becomes op(that of `from`). The modes give the strides of `from` as A's, and of `to` as D's.
struct TensorView {
  ksweep_type type;
  void* first;  // the element whose indices are all 0
};
void copy_tensor(TensorView from, std::string_view op, TensorView to, const Modes& modes);

void combine_tensors(const TensorCall& call);
void fold_tensor(const TensorCall& call);

// The operand, from this many elements after its first on.
TensorView view_of(const ksweep_operand& operand, int64_t start = 0);

// Calls visit(places) with the place in A, B, C and D of every element, the first mode fastest.
template <class Visit>
void for_each_place(std::span<const Mode> modes, Visit&& visit, std::array<int64_t, 4> places = {}) {
  if (modes.empty()) return visit(places);
  for (int64_t index = 0; index < modes.back().extent; ++index) {
    for_each_place(modes.first(modes.size() - 1), visit, places);
    for (size_t tensor = 0; tensor < places.size(); ++tensor) places[tensor] += modes.back().strides[tensor];
  }
}

}  // namespace ksweep::plugin

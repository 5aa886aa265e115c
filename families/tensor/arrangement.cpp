#include "families/tensor/arrangement.hpp"

#include <algorithm>
#include <cstdlib>

#include "operands/layout.hpp"

namespace ksweep::tensor {

void Arrangement::take_strides(size_t tensor, const std::vector<int64_t>& strides) {
  const std::string& labels = geometry.labels[tensor];
  spacings[tensor].clear();
  if (strides.size() != labels.size()) return;
  const auto stride_of = [&](char label) { return std::clamp(strides[labels.find(label)], -unbounded, unbounded); };
  auto order = geometry.fastest_first(labels);
  std::ranges::stable_sort(
      order, {}, [&](char label) { return std::pair(std::abs(stride_of(label)), geometry.extents.at(label)); });
  int64_t spanned = 1;
  for (const char label : order) {
    const int64_t stride = stride_of(label);
    const int64_t gap = std::max<int64_t>(0, std::abs(stride) - spanned);
    spacings[tensor].push_back({label, gap, std::clamp<int64_t>(stride, -1, 1)});
    if (stride != 0) spanned = saturating_product(spanned + gap, geometry.extents.at(label));
  }
}

std::vector<int64_t> Arrangement::strides_of(size_t tensor) const {
  std::vector<int64_t> strides(spacings[tensor].size());
  int64_t spanned = 1;
  for (const auto& [label, gap, sign] : spacings[tensor]) {
    strides[geometry.labels[tensor].find(label)] = sign * (spanned + gap);
    if (sign != 0) spanned = saturating_product(spanned + gap, geometry.extents.at(label));
  }
  return strides == geometry.packed_strides(tensor) ? std::vector<int64_t>() : strides;
}

bool Arrangement::is_written(size_t tensor) const {
  return tensor < geometry.signature->written_inputs || tensor + 1 == geometry.labels.size();
}

void Arrangement::add_mode(std::string_view tensors, int64_t extent) {
  const char label = *std::ranges::find_if(all_labels, [&](char one) { return !geometry.extents.contains(one); });
  geometry.extents[label] = extent;
  for (size_t tensor = 0; tensor < geometry.labels.size(); ++tensor) {
    const char name = is_written(tensor) ? geometry.signature->tensors[tensor] : 'D';
    if (!geometry.signature->is_elementwise() && !has_label(tensors, name)) continue;
    geometry.labels[tensor] += label;
    if (!spacings[tensor].empty()) spacings[tensor].push_back({label});
  }
}

void Arrangement::drop_mode(char label) {
  geometry.extents.erase(label);
  for (auto& labels : geometry.labels) std::erase(labels, label);
  for (auto& spacing : spacings) std::erase_if(spacing, [&](const Spacing& mode) { return mode.label == label; });
}

void Arrangement::swap_modes(size_t tensor, size_t first, size_t second) {
  auto& labels = geometry.labels;
  std::swap(labels[tensor][first], labels[tensor][second]);
  for (size_t other = 0; other < labels.size(); ++other) {
    if (!is_written(other)) labels[other] = labels.back();
  }
}

}  // namespace ksweep::tensor

#include <algorithm>

#include "families/tensor/arrangement.hpp"

namespace ksweep::tensor {
namespace {

// The tensors that may share a mode.
std::vector<std::string_view> groups_of(const Signature& signature) {
  if (signature.operation == Operation::contraction) return {"AD", "BD", "AB", "ABD"};
  if (signature.operation == Operation::reduction) return {"AD", "A"};
  return {"AD"};
}

size_t rank_of(const Geometry& geometry) { return std::ranges::max(geometry.labels, {}, &std::string::size).size(); }

char random_label(const Geometry& geometry, RandomStream& rng) {
  return std::next(geometry.extents.begin(), rng.between(0, std::ssize(geometry.extents) - 1))->first;
}

// Both sides of the usual tiles' edges.
int64_t edge_extent(RandomStream& rng) {
  return (int64_t{8} << rng.between(0, rng.between(2, 5))) + rng.between(-1, 1);
}

void shuffle_modes(Arrangement& arrangement, size_t tensor, RandomStream& rng) {
  for (size_t place = 1; place < arrangement.geometry.labels[tensor].size(); ++place)
    arrangement.swap_modes(tensor, place, rng.below(place + 1));
}

}  // namespace

Arrangement random_modes(const Signature& signature, bool by_rows, RandomStream& rng) {
  Arrangement made({&signature, by_rows, std::vector<std::string>(signature.tensors.size())});
  const auto groups = groups_of(signature);
  const bool has_many = rng.one_in(12);
  for (const auto group : groups) {
    int64_t count = has_many ? rng.between(0, signature.is_elementwise() ? most_modes : most_modes / 2)
                             : rng.pick(std::vector<int64_t>{0, 1, 1, 1, 1, 2, 2, 3});
    if (signature.is_elementwise() && !rng.one_in(8)) count += rng.between(1, 3);
    if (group == "ABD" && rng.one_in(2)) count = 0;
    for (; count > 0 && rank_of(made.geometry) < most_modes; --count) made.add_mode(group, 1);
  }
  // As in hipTensor's files, the inputs of an element-wise operation mostly share their order.
  const bool shuffles_inputs = !signature.is_elementwise() || rng.one_in(4);
  for (size_t tensor = 0; tensor < signature.tensors.size(); ++tensor) {
    const bool is_output = tensor + 1 == signature.tensors.size();
    if (made.is_written(tensor) && (is_output || shuffles_inputs) && !rng.one_in(4)) shuffle_modes(made, tensor, rng);
  }
  return made;
}

void draw_extents(Geometry& geometry, int64_t largest, RandomStream& rng) {
  if (geometry.extents.empty()) return;
  // Modes that are taken for each other stay inside their buffers only if their extents are equal.
  const int64_t common = rng.one_in(5) ? rng.between(2, 5) : 0;
  std::string labels;
  for (auto& [label, extent] : geometry.extents) {
    labels += label;
    extent = common != 0 ? common : rng.between(1, 6);
  }
  const bool is_large = rng.one_in(40);
  const int64_t edges = is_large ? 4 : common != 0 ? 0 : rng.between(0, 2);
  for (int64_t i = 0; i < edges; ++i) {
    const char label = random_label(geometry, rng);
    geometry.extents[label] = edge_extent(rng);
  }
  for (auto& entry : geometry.extents) entry.second = std::min(entry.second, largest);
  const int64_t most_elements = is_large ? 150'000 : 5'000;
  const auto is_heavy = [&](const std::string& some) { return geometry.size_of(some) > most_elements; };
  while (std::ranges::any_of(geometry.labels, is_heavy) || geometry.size_of(labels) > 20 * most_elements) {
    int64_t& extent = geometry.extents[random_label(geometry, rng)];
    extent = (extent + 1) / 2;
  }
}

void draw_spacing(Arrangement& arrangement, size_t tensor, RandomStream& rng) {
  auto& spacing = arrangement.spacings[tensor];
  spacing.clear();
  for (const char label : arrangement.geometry.fastest_first(arrangement.geometry.labels[tensor]))
    spacing.push_back({label});
  if (spacing.empty()) return;
  const auto any_mode = [&]() -> Spacing& { return spacing[rng.below(spacing.size())]; };
  const bool is_shuffled = rng.one_in(3);
  for (size_t place = 1; place < spacing.size() && is_shuffled; ++place)
    std::swap(spacing[place], spacing[rng.below(place + 1)]);
  for (int64_t gaps = rng.between(is_shuffled ? 0 : 1, 2); gaps > 0; --gaps) {
    const int64_t gap = rng.between(1, 3);
    any_mode().gap = gap;
  }
  if (rng.one_in(6)) any_mode().sign = -1;
  if (tensor + 1 < arrangement.spacings.size() && rng.one_in(6)) any_mode().sign = 0;
}

void change_one_thing(Arrangement& arrangement, RandomStream& rng) {
  Geometry& geometry = arrangement.geometry;
  const size_t tensor = rng.below(geometry.labels.size());
  const auto choice = geometry.extents.empty() ? 0 : rng.below(9);
  if (choice <= 1) {
    const int64_t extent = rng.between(1, 5);
    if (rank_of(geometry) < most_modes) arrangement.add_mode(rng.pick(groups_of(*geometry.signature)), extent);
    return;
  }
  const char label = random_label(geometry, rng);
  if (choice == 2) {
    arrangement.drop_mode(label);
  } else if (choice == 3) {
    shuffle_modes(arrangement, arrangement.is_written(tensor) ? tensor : 0, rng);
  } else if (choice == 4) {
    geometry.extents[label] = geometry.extents[random_label(geometry, rng)];
  } else if (choice <= 6) {
    geometry.extents[label] = rng.one_in(3) ? edge_extent(rng) : rng.between(1, 9);
  } else if (arrangement.spacings[tensor].empty() || rng.one_in(2)) {
    draw_spacing(arrangement, tensor, rng);
  } else {
    arrangement.spacings[tensor].clear();
  }
}

}  // namespace ksweep::tensor

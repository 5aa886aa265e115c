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

char random_label(const Geometry& geometry, Dice& dice) {
  return std::next(geometry.extents.begin(), dice.between(0, std::ssize(geometry.extents) - 1))->first;
}

// Both sides of the usual tiles' edges.
int64_t edge_extent(Dice& dice) { return (int64_t{8} << dice.between(0, dice.between(2, 5))) + dice.between(-1, 1); }

void shuffle_modes(Arrangement& arrangement, size_t tensor, Dice& dice) {
  for (size_t place = 1; place < arrangement.geometry.labels[tensor].size(); ++place)
    arrangement.swap_modes(tensor, place, dice.below(place + 1));
}

}  // namespace

Arrangement random_modes(const Signature& signature, bool by_rows, Dice& dice) {
  Arrangement made({&signature, by_rows, std::vector<std::string>(signature.tensors.size())});
  const auto groups = groups_of(signature);
  const bool has_many = dice.one_in(12);
  for (const auto group : groups) {
    int64_t count = has_many ? dice.between(0, signature.is_elementwise() ? most_modes : most_modes / 2)
                             : dice.pick(std::vector<int64_t>{0, 1, 1, 1, 1, 2, 2, 3});
    if (signature.is_elementwise() && !dice.one_in(8)) count += dice.between(1, 3);
    if (group == "ABD" && dice.one_in(2)) count = 0;
    for (; count > 0 && rank_of(made.geometry) < most_modes; --count) made.add_mode(group, 1);
  }
  // As in hipTensor's files, the inputs of an element-wise operation mostly share their order.
  const bool shuffles_inputs = !signature.is_elementwise() || dice.one_in(4);
  for (size_t tensor = 0; tensor < signature.tensors.size(); ++tensor) {
    const bool is_output = tensor + 1 == signature.tensors.size();
    if (made.is_written(tensor) && (is_output || shuffles_inputs) && !dice.one_in(4)) shuffle_modes(made, tensor, dice);
  }
  return made;
}

void draw_extents(Geometry& geometry, int64_t largest, Dice& dice) {
  if (geometry.extents.empty()) return;
  // Modes that are taken for each other stay inside their buffers only if their extents are equal.
  const int64_t common = dice.one_in(5) ? dice.between(2, 5) : 0;
  std::string labels;
  for (auto& [label, extent] : geometry.extents) {
    labels += label;
    extent = common != 0 ? common : dice.between(1, 6);
  }
  const bool is_large = dice.one_in(40);
  const int64_t edges = is_large ? 4 : common != 0 ? 0 : dice.between(0, 2);
  for (int64_t i = 0; i < edges; ++i) {
    const char label = random_label(geometry, dice);
    geometry.extents[label] = edge_extent(dice);
  }
  for (auto& entry : geometry.extents) entry.second = std::min(entry.second, largest);
  const int64_t most_elements = is_large ? 150'000 : 5'000;
  const auto is_heavy = [&](const std::string& some) { return geometry.size_of(some) > most_elements; };
  while (std::ranges::any_of(geometry.labels, is_heavy) || geometry.size_of(labels) > 20 * most_elements) {
    int64_t& extent = geometry.extents[random_label(geometry, dice)];
    extent = (extent + 1) / 2;
  }
}

void draw_spacing(Arrangement& arrangement, size_t tensor, Dice& dice) {
  auto& spacing = arrangement.spacings[tensor];
  spacing.clear();
  for (const char label : arrangement.geometry.fastest_first(arrangement.geometry.labels[tensor]))
    spacing.push_back({label});
  if (spacing.empty()) return;
  const auto any_mode = [&]() -> Spacing& { return spacing[dice.below(spacing.size())]; };
  const bool is_shuffled = dice.one_in(3);
  for (size_t place = 1; place < spacing.size() && is_shuffled; ++place)
    std::swap(spacing[place], spacing[dice.below(place + 1)]);
  for (int64_t gaps = dice.between(is_shuffled ? 0 : 1, 2); gaps > 0; --gaps) {
    const int64_t gap = dice.between(1, 3);
    any_mode().gap = gap;
  }
  if (dice.one_in(6)) any_mode().sign = -1;
  if (tensor + 1 < arrangement.spacings.size() && dice.one_in(6)) any_mode().sign = 0;
}

void change_one_thing(Arrangement& arrangement, Dice& dice) {
  Geometry& geometry = arrangement.geometry;
  const size_t tensor = dice.below(geometry.labels.size());
  const auto choice = geometry.extents.empty() ? 0 : dice.below(9);
  if (choice <= 1) {
    const int64_t extent = dice.between(1, 5);
    if (rank_of(geometry) < most_modes) arrangement.add_mode(dice.pick(groups_of(*geometry.signature)), extent);
    return;
  }
  const char label = random_label(geometry, dice);
  if (choice == 2) {
    arrangement.drop_mode(label);
  } else if (choice == 3) {
    shuffle_modes(arrangement, arrangement.is_written(tensor) ? tensor : 0, dice);
  } else if (choice == 4) {
    geometry.extents[label] = geometry.extents[random_label(geometry, dice)];
  } else if (choice <= 6) {
    geometry.extents[label] = dice.one_in(3) ? edge_extent(dice) : dice.between(1, 9);
  } else if (arrangement.spacings[tensor].empty() || dice.one_in(2)) {
    draw_spacing(arrangement, tensor, dice);
  } else {
    arrangement.spacings[tensor].clear();
  }
}

}  // namespace ksweep::tensor

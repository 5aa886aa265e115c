#include "families/tensor/geometry.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/usage_error.hpp"
#include "operands/layout.hpp"
#include "space/value.hpp"

namespace ksweep::tensor {
namespace {

std::string read_labels(std::string_view modes, Geometry& geometry) {
  const Signature& signature = *geometry.signature;
  const size_t arrow = modes.find("->");
  auto inputs = split(modes.substr(0, arrow), ',');
  if (signature.is_elementwise() && inputs.size() == 1) inputs.assign(signature.written_inputs, {inputs[0]});
  if (arrow == std::string_view::npos || inputs.size() != signature.written_inputs) {
    return fmt::format("modes must have the form '{}'{}", signature.default_modes,
                       modes.ends_with('-') ? "; quote it, since a shell takes > for itself" : "");
  }
  geometry.labels.assign(inputs.begin(), inputs.end());
  geometry.labels.resize(signature.tensors.size(), std::string(trim(modes.substr(arrow + 2))));
  for (const auto& labels : geometry.labels) {
    if (labels.find_first_not_of(all_labels) != std::string::npos) return "each mode must be one letter";
    if (labels.size() > most_modes) return fmt::format("a tensor may have at most {} modes", most_modes);
    for (const char label : labels) {
      if (std::ranges::count(labels, label) > 1) return fmt::format("the mode {} must not be twice in a tensor", label);
    }
  }
  return "";
}

std::string check_label(char label, const Geometry& geometry) {
  const auto has = [&](const std::string& labels) { return has_label(labels, label); };
  const auto& labels = geometry.labels;
  switch (geometry.signature->operation) {
    case Operation::contraction:
      if (std::ranges::count(std::array{has(labels[0]), has(labels[1]), has(labels.back())}, true) > 1) return "";
      return fmt::format("the mode {} must be in at least two of A, B and D", label);
    case Operation::reduction: return has(labels[0]) ? "" : fmt::format("the output's mode {} must be in A", label);
    default: return std::ranges::all_of(labels, has) ? "" : fmt::format("the mode {} must be in every tensor", label);
  }
}

// Unequal, so that modes which are mistaken for each other show, and smaller where there are many.
void choose_extents(std::map<char, int64_t>& extents) {
  const auto count = std::ssize(extents);
  int64_t place = 0;
  for (auto& entry : extents) entry.second = count <= 4 ? 16 + place++ : count <= 8 ? 2 + place++ : 2 + place++ % 2;
}

// Extents of other modes are let pass, so that one list can serve several --modes.
std::string read_extents(std::string_view text, std::map<char, int64_t>& extents) {
  for (const auto item : split(text, ',')) {
    const auto sides = split(item, '=');
    if (sides.size() != 2 || sides[0].size() != 1) return "extents must have the form a=4,b=5";
    const auto found = extents.find(sides[0][0]);
    if (found == extents.end()) continue;
    if (found->second != 0) return fmt::format("the mode {} must have one extent", sides[0]);
    try {
      found->second = parse_integer(sides[1]);
    } catch (const UsageError& error) {
      return fmt::format("the extent of {}: {}", sides[0], error.what());
    }
    if (found->second < 1) return fmt::format("the extent of {} must be at least 1", sides[0]);
  }
  const auto missing = std::ranges::find_if(extents, [](const auto& entry) { return entry.second == 0; });
  return missing == extents.end() ? "" : fmt::format("the mode {} must have an extent", missing->first);
}

}  // namespace

std::string Geometry::read(std::string_view modes, std::string_view extents_text) {
  if (auto rule = read_labels(modes, *this); !rule.empty()) return rule;
  extents.clear();
  for (const auto& tensor : labels) {
    for (const char label : tensor) extents[label] = 0;
  }
  for (const auto& entry : extents) {
    if (auto rule = check_label(entry.first, *this); !rule.empty()) return rule;
  }
  if (!extents_text.empty()) return read_extents(extents_text, extents);
  choose_extents(extents);
  return "";
}

std::string Geometry::modes_text() const {
  auto end = labels.begin() + static_cast<ptrdiff_t>(signature->written_inputs);
  if (signature->is_elementwise() && std::equal(labels.begin() + 1, end, labels.begin())) end = labels.begin() + 1;
  return fmt::format("{}->{}", fmt::join(labels.begin(), end, ","), labels.back());
}

std::string Geometry::extents_text() const {
  std::string text;
  for (const auto& [label, extent] : extents) text += fmt::format("{}{}={}", text.empty() ? "" : ",", label, extent);
  return text;
}

int64_t Geometry::size_of(std::string_view some_labels) const {
  int64_t size = 1;
  for (const char label : some_labels) size = saturating_product(size, extents.at(label));
  return size;
}

std::string Geometry::fastest_first(std::string some_labels) const {
  if (by_rows) std::ranges::reverse(some_labels);
  return some_labels;
}

std::vector<int64_t> Geometry::packed_strides(size_t tensor) const {
  std::vector<int64_t> strides(labels[tensor].size());
  int64_t stride = 1;
  for (const char label : fastest_first(labels[tensor])) {
    strides[labels[tensor].find(label)] = stride;
    stride = saturating_product(stride, extents.at(label));
  }
  return strides;
}

}  // namespace ksweep::tensor

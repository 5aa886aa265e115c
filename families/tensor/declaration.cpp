#include "families/tensor/declaration.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace ksweep::tensor {
namespace {

constexpr std::array<const char*, 4> tensor_names{"A", "B", "C", "D"};

const ElementType& type_named(std::string_view name) { return *find_element_type(name); }

bool is_packed(const TensorLayout& layout, bool by_rows) {
  const size_t rank = layout.extents().size();
  int64_t stride = 1;
  for (size_t i = 0; i < rank; ++i) {
    const size_t mode = by_rows ? rank - 1 - i : i;
    if (layout.extents()[mode] > 1 && layout.strides()[mode] != stride) return false;
    stride = saturating_product(stride, layout.extents()[mode]);
  }
  return true;
}

// It goes by the strides alone, as a backend does.
const char* layout_word(const TensorLayout& layout) {
  if (is_packed(layout, false)) return "column-major";
  if (is_packed(layout, true)) return "row-major";
  if (layout.overlaps()) return "overlapping";
  if (layout.origin() != 0) return "reversed";
  return layout.has_gaps() ? "padded" : "permuted";
}

}  // namespace

bool is_type_pair(Operation operation, std::string_view type, std::string_view compute) {
  const bool is_contraction = operation == Operation::contraction;
  if (compute == "same" || compute == type) return is_contraction || !type_named(type).is_complex();
  if (type == "f16" || type == "bf16") return compute == "f32";
  return is_contraction && (type == "f32" ? compute == "f16" || compute == "bf16" : type == "f64" && compute == "f32");
}

Types types_named(std::string_view type, std::string_view compute) {
  return {&type_named(type), &type_named(compute == "same" ? type : compute)};
}

Declaration::Declaration(Problem& problem, Operation operation)
    : problem_(&problem),
      types_(types_named(word("type"), word("compute"))),
      geometry_{&signatures.at(static_cast<size_t>(operation)), problem.is("order", "row")} {
  if (!is_type_pair(operation, word("type"), word("compute"))) {
    problem.require(false, fmt::format("{} does not take {} data computed in {}", geometry_.signature->name,
                                       types_.data->name, types_.compute->name));
  }
  const auto rule = geometry_.read(word("modes"), has_value(problem.argument("extents")) ? word("extents") : "");
  problem.require(rule.empty(), rule);
  if (!problem.broken_rule().empty()) return;
  problem.compute_in(*types_.compute);
  if (types_.compute == types_.data) problem.settle("compute", Word("same"));
  problem.settle("modes", Word(geometry_.modes_text()));
  problem.settle("extents", Word(geometry_.extents_text()));
  settle_properties();
}

void Declaration::settle_properties() {
  size_t rank = 0;
  bool has_equal = false;
  for (const auto& labels : geometry_.labels) {
    rank = std::max(rank, labels.size());
    std::set<int64_t> seen;
    for (const char label : labels)
      has_equal |= geometry_.extents.at(label) > 1 && !seen.insert(geometry_.extents.at(label)).second;
  }
  const auto is_unit = [](const auto& entry) { return entry.second == 1; };
  problem_->settle("rank", static_cast<int64_t>(rank));
  problem_->settle("equalExtents", word_for(has_equal));
  problem_->settle("unitExtents", word_for(std::ranges::any_of(geometry_.extents, is_unit)));
}

std::string Declaration::labels_of(char name) const {
  return geometry_.fastest_first(geometry_.labels[geometry_.signature->tensors.find(name)]);
}

Unary Declaration::unary(std::string_view option) {
  const Unary op = unary_named(word(option));
  if (types_.data->is_complex() && !is_linear(op))
    problem_->require(false, fmt::format("{} must be identity, neg or conj for complex data", option));
  return op;
}

Binary Declaration::binary(std::string_view option) const { return binary_named(word(option)); }

Scalar Declaration::scalar(std::string_view option) {
  if (!types_.data->is_complex() && problem_->unrounded(option).imag() != 0)
    problem_->require(false, fmt::format("{} must be real", option));
  return problem_->scalar(option);
}

OperandId Declaration::add(char name, const std::string& rows, const std::string& columns) {
  const size_t tensor = geometry_.signature->tensors.find(name);
  const std::string& labels = geometry_.labels[tensor];
  const auto option = std::string("strides") + name;
  const auto packed = geometry_.packed_strides(tensor);
  auto strides = std::get<IntegerList>(problem_->argument(option)).items();
  if (!strides.empty() && strides.size() != labels.size())
    problem_->require(false, fmt::format("{} must have one stride for each mode in '{}'", option, labels));
  if (strides == packed) problem_->settle(option, IntegerList(std::vector<int64_t>()));
  if (strides.size() != labels.size()) strides = packed;

  std::vector<int64_t> extents;
  std::vector<size_t> compact_order;
  for (const char label : labels) extents.push_back(geometry_.extents.at(label));
  for (const char label : rows + columns) compact_order.push_back(labels.find(label));
  auto layout = std::make_shared<const TensorLayout>(std::move(extents), std::move(strides), std::move(compact_order));
  if (layout->count() == unbounded || layout->span() == unbounded)
    problem_->require(false, fmt::format("{} must span fewer than 2^56 elements", name));
  problem_->require(name != 'D' || !layout->overlaps(), "stridesD must keep the elements of D from overlapping");
  problem_->settle(std::string("layout") + name, Word(layout_word(*layout)));

  const Shape shape{.rows = geometry_.size_of(rows), .columns = geometry_.size_of(columns)};
  return problem_->add({.name = tensor_names.at(name - 'A'),
                        .type = types_.data,
                        .layout = {.shape = shape, .leading = shape.rows},
                        .access = name == 'D' ? Access::write : Access::read,
                        .tensor = std::move(layout)});
}

int64_t Declaration::fastest_extent(OperandId tensor) const {
  const TensorLayout& layout = *problem_->operand(tensor).tensor;
  std::pair<int64_t, int64_t> fastest{unbounded, 1};
  for (size_t mode = 0; mode < layout.extents().size(); ++mode) {
    const int64_t stride = std::abs(std::max(layout.strides()[mode], -unbounded));
    if (layout.extents()[mode] > 1) fastest = std::min(fastest, {stride, layout.extents()[mode]});
  }
  return fastest.second;
}

}  // namespace ksweep::tensor

#include "common/tensor_call.hpp"

#include <algorithm>
#include <limits>

#include "ksweep/element_type.hpp"

namespace ksweep::plugin {
namespace {

// The labels of A, B, C and D. An input that "ab,bc->ac" does not list has A's labels, or D's if it is added to D.
std::array<std::string_view, 4> labels_in(std::string_view modes, TensorOperation operation) {
  const size_t arrow = modes.find("->");
  const auto inputs = modes.substr(0, arrow);
  const auto output = modes.substr(arrow + 2);
  const auto first = inputs.substr(0, inputs.find(','));
  const auto later = inputs.substr(inputs.find(',') + 1);
  const auto last = inputs.substr(inputs.rfind(',') + 1);
  const bool adds_to_output = operation == TensorOperation::contraction || operation == TensorOperation::reduction;
  return {first, later.substr(0, later.find(',')), adds_to_output ? output : last, output};
}

void read_terms(const Call& call, TensorCall& into) {
  const auto word = [&](std::initializer_list<const char*> options, std::string_view otherwise) {
    const auto* found = std::ranges::find_if(options, [&](const char* option) { return call.has(option); });
    return found == options.end() ? otherwise : call.text(*found);
  };
  const auto scalar = [&](const char* option) {
    const auto value = call.has(option) ? call.scalar(option) : 0;
    const ElementType& type = element_type(call.abi().compute_type);
    return std::complex(type.round(value.real()), type.round(value.imag()));
  };
  const auto operand = [&](const char* name) { return ksweep_find_operand(&call.abi(), name); };
  const bool has_gamma = call.has("gamma");
  into.terms = {
      {{operand("A"), scalar("alpha"), call.text("opA"), word({"opReduce"}, "add")},
       {operand("B"), has_gamma ? scalar("beta") : 1, word({"opB"}, "identity"), word({"opAB"}, "add")},
       {operand("C"), scalar(has_gamma ? "gamma" : "beta"), word({"opC"}, "identity"), word({"opAC", "opABC"}, "add")},
       {operand("D"), 1, word({"opD"}, "identity")}}};
  if (!has_gamma && into.terms[tensor_c].scalar == 0.0) into.terms[tensor_c].operand = nullptr;
}

}  // namespace

int64_t size_of(const Modes& modes) {
  int64_t size = 1;
  for (const auto& mode : modes) size *= mode.extent;
  return size;
}

Modes in_order_of(Tensor tensor, Modes modes) {
  // Modes of stride 0 come last, since they do not move through this tensor.
  std::ranges::stable_sort(modes, {}, [&](const Mode& mode) {
    return std::pair(mode.strides.at(tensor) == 0, std::abs(mode.strides.at(tensor)));
  });
  Modes merged;
  for (const auto& mode : modes) {
    const auto follows = [&](int64_t stride, int64_t earlier) { return stride == earlier * merged.back().extent; };
    if (!merged.empty() && std::ranges::equal(mode.strides, merged.back().strides, follows)) {
      merged.back().extent *= mode.extent;
    } else {
      merged.push_back(mode);
    }
  }
  return merged;
}

TensorCall::TensorCall(const Call& call)
    : operation(static_cast<TensorOperation>(
          std::ranges::find_if(tensor_function_names, [&](const char* name) { return call.function() == name; }) -
          tensor_function_names.begin())),
      type(call.operand("D").type) {
  read_terms(call, *this);
  const auto labels = labels_in(call.text("modes"), operation);
  std::map<char, Mode> modes;
  for (size_t tensor = 0; tensor < terms.size(); ++tensor) {
    const ksweep_operand* operand = terms.at(tensor).operand;
    for (int32_t i = 0; operand != nullptr && i < operand->rank; ++i) {
      Mode& mode = modes[labels.at(tensor)[i]];
      mode.extent = operand->extents[i];
      mode.strides.at(tensor) = operand->strides[i];
    }
  }
  for (const auto& entry : modes) {
    if (entry.second.extent == 1) continue;
    const auto is_in = [&](Tensor tensor) { return labels.at(tensor).find(entry.first) != std::string_view::npos; };
    const bool is_in_b = operation == TensorOperation::contraction && is_in(tensor_b);
    if (!is_in(tensor_d)) {
      k.push_back(entry.second);
    } else if (!is_in_b) {
      m.push_back(entry.second);
    } else {
      (is_in(tensor_a) ? batch : n).push_back(entry.second);
    }
  }
}

double neutral_element(std::string_view join) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  return join == "add" ? 0 : join == "mul" ? 1 : join == "min" ? infinity : -infinity;
}

}  // namespace ksweep::plugin

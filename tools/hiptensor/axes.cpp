#include "tools/hiptensor/axes.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/case_conv.hpp>

#include "base/text.hpp"
#include "families/tensor/operators.hpp"
#include "space/value.hpp"

namespace ksweep::hiptensor {
namespace {

using tensor::Operation;
using Names = std::vector<std::string_view>;

AxisText axis_of(std::string_view options) {
  AxisText axis;
  for (const auto option : split(options, ' ')) axis.options.push_back({std::string(option)});
  return axis;
}

// `names` and `words` correspond.
AxisText choices_axis(const std::vector<Entry>& entries, std::string_view option, std::string_view prefix,
                      std::string_view names, std::string_view words) {
  AxisText axis = axis_of(option);
  for (const auto& entry : entries)
    axis.values.push_back({std::string(split(words, ' ')[entry.choice(split(names, ' '), {prefix})])});
  return axis;
}

std::string type_word(const Entry& entry) {
  if (entry.node->text == "NONE_TYPE") return "";
  const size_t place = entry.choice(split("R_16F R_16BF R_32F R_64F C_32F C_64F", ' '), {"HIPTENSOR_", "HIP_"});
  return std::string(split("f16 bf16 f32 f64 c32 c64", ' ')[place]);
}

// The options that an entry's operators go to, in order. Those named after one tensor are unary.
std::string_view operator_options(Operation operation) {
  switch (operation) {
    case Operation::contraction: return "opA opB opC";
    case Operation::permutation: return "opA opD";
    case Operation::reduction: return "opA opC opReduce";
    case Operation::binary: return "opA opC opAC";
    default: return "opA opB opC opAB opABC";
  }
}

std::string operator_word(const Entry& entry, bool is_binary) {
  constexpr std::string_view prefix = "HIPTENSOR_OP_";
  if (entry.node->text == "HIPTENSOR_OP_UNKNOWN") entry.refuse("HIPTENSOR_OP_UNKNOWN stands for no operator");
  Words capitals;
  for (const auto name : tensor::binary_names) capitals.push_back(boost::to_upper_copy(std::string(name)));
  for (const auto& facts : tensor::unary_facts) capitals.push_back(boost::to_upper_copy(std::string(facts.name)));
  const size_t place = entry.choice(Names(capitals.begin(), capitals.end()), {prefix});
  if ((place < tensor::binary_names.size()) != is_binary)
    entry.refuse(
        fmt::format("a {} operator is needed in the place of {}", is_binary ? "binary" : "unary", entry.node->text));
  return lower_case(capitals[place]);
}

Scalar scalar_of(const Entry& entry, bool is_contraction) {
  // hipTensor's sample of a reduction has its scalars in brackets.
  if (!is_contraction) return (entry.is_list() && entry.parts().size() == 1 ? entry.parts()[0] : entry).real();
  const auto parts = entry.is_list() ? entry.parts() : std::vector<Entry>();
  if (parts.empty() || parts.size() > 2) {
    entry.refuse(
        fmt::format("invalid {}; it must be [real] or [real, imaginary]", entry.key.substr(0, entry.key.size() - 1)));
  }
  return {parts[0].real(), parts.size() > 1 ? parts[1].real() : 0};
}

}  // namespace

void check_log_levels(const File& file) {
  if (!file.has("Log Level")) file.refuse("Log Level", "the key is missing");
  for (const auto& entry : file.entries("Log Level"))
    entry.choice(split("OFF ERROR PERF_TRACE PERF_HINT HEURISTICS_TRACE API_TRACE", ' '), {"HIPTENSOR_LOG_LEVEL_"});
}

AxisText types_axis(const File& file) {
  const bool is_contraction = file.operation() == Operation::contraction;
  AxisText axis = axis_of(is_contraction ? "type compute form" : "type compute");
  for (const auto& entry : file.required("Tensor Data Types")) {
    Words types;
    for (const auto& part : entry.parts()) types.push_back(type_word(part));
    if (is_contraction && types.size() == 6) entry.refuse("contractions of three inputs are not supported");
    if (types.size() != (is_contraction ? 5 : 2))
      entry.refuse(is_contraction ? "five types are needed: A, B, C, D and compute"
                                  : "two types are needed: data and compute");
    if (types[0].empty() || types.back().empty()) entry.refuse("only a contraction's C may be NONE_TYPE");
    axis.values.insert(axis.values.end(), {{types[0]}, {types.back()}});
    if (!is_contraction) continue;
    if (types[1] != types[0] || types[3] != types[0] || (!types[2].empty() && types[2] != types[0]))
      entry.refuse("the tensors must share a type");
    axis.values.push_back({types[2].empty() ? "scale" : "bilinear"});
  }
  return axis;
}

// In the older dialect a contraction and a reduction have one bare name, which is the last of the three. In the newer,
// a permutation has no second operator.
AxisText operators_axis(const File& file) {
  const Operation operation = file.operation();
  AxisText axis = axis_of(operator_options(operation));
  const size_t count = axis.options.size();
  for (const auto& entry : file.required("Operators")) {
    const auto parts = entry.is_list() ? entry.parts() : std::vector{entry};
    const bool is_bare = !entry.is_list() && (operation == Operation::contraction || operation == Operation::reduction);
    if (!is_bare && parts.size() != count && (operation != Operation::permutation || parts.size() != 1))
      entry.refuse(
          fmt::format("{} operators are needed, not {}", count == 2 ? "1 or 2" : fmt::to_string(count), parts.size()));
    Words words(count, "identity");
    for (size_t i = 0; i < parts.size(); ++i) {
      const size_t place = is_bare ? count - 1 : i;
      words[place] = operator_word(parts[i], axis.options[place].text.size() > std::string_view("opA").size());
    }
    if (is_bare && operation == Operation::contraction && words.back() != "identity")
      entry.refuse("a bare name must be HIPTENSOR_OP_IDENTITY; list the operators of A, B and C in [ ]");
    for (auto& word : words) axis.values.push_back({std::move(word)});
  }
  return axis;
}

AxisText algorithms_axis(const File& file) {
  return choices_axis(file.required("Algorithm Types"), "algorithm", "HIPTENSOR_ALGO_",
                      "DEFAULT DEFAULT_PATIENT ACTOR_CRITIC", "default default-patient actor-critic");
}

AxisText workspaces_axis(const File& file) {
  return choices_axis(file.required("Worksize Prefs"), "workspace", "HIPTENSOR_WORKSPACE_",
                      "MIN DEFAULT RECOMMENDED MAX", "min default default max");
}

std::optional<AxisText> order_axis(const File& file) {
  const auto entries = file.entries("Memory Layout");
  if (entries.empty()) return std::nullopt;
  return choices_axis(entries, "order", "HIPTENSOR_MEMORY_LAYOUT_", "DEFAULT COLUMN_MAJOR ROW_MAJOR",
                      "column column row");
}

AxisText scalars_axis(const File& file, std::string_view key, bool keeps_imaginary) {
  const bool is_contraction = file.operation() == Operation::contraction;
  const bool is_optional = key != "Alphas" && file.operation() != Operation::reduction;
  AxisText axis = axis_of(lower_case(key.substr(0, key.size() - 1)));
  if (is_optional && (is_contraction ? file.entries(key).empty() : !file.has(key))) {
    axis.values.push_back({"0"});
    return axis;
  }
  if (key == "Gammas" && file.entries(key).empty())
    file.refuse(key, "Empty Gammas, which hipTensor reports as Empty Betas");
  for (const auto& entry : file.required(key)) {
    const Scalar value = scalar_of(entry, is_contraction);
    axis.values.push_back({to_text(keeps_imaginary ? value : Scalar(value.real()))});
  }
  if (const size_t alphas = file.entries("Alphas").size(); is_contraction && axis.values.size() != alphas) {
    file.refuse(key, fmt::format("Alphas and betas must have same size, but they have {} and {} entries", alphas,
                                 axis.values.size()));
  }
  return axis;
}

}  // namespace ksweep::hiptensor

#include "kernels/tensor/tensor_kernels.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ksweep::plugin {
namespace {

constexpr const char* tensor_code =
#include "tensor.cl.inc"
    "\n";
constexpr const char* unary_code =
#include "unary.cl.inc"
    "\n";
constexpr const char* list_places_code =
#include "list_places.cl.inc"
    "\n";
constexpr const char* pack_tensor_code =
#include "pack_tensor.cl.inc"
    "\n";
constexpr const char* combine_code =
#include "combine.cl.inc"
    "\n";
constexpr const char* fold_code =
#include "fold.cl.inc"
    "\n";

// From abs on, they are the nonlinear unary operators, each a device function of that name.
constexpr std::array<std::string_view, 29> operator_names{
    "none", "add",   "mul",  "min",  "max",  "identity", "neg",     "conj",  "abs",  "relu",
    "ceil", "floor", "sqrt", "rcp",  "exp",  "log",      "sigmoid", "sin",   "cos",  "tan",
    "sinh", "cosh",  "tanh", "asin", "acos", "atan",     "asinh",   "acosh", "atanh"};

std::string tensor_prelude(int64_t tile_side, int64_t tile_items) {
  std::string macros = fmt::format("#define SIDE {}\n#define TILE_ITEMS {}\n#define PACK_RUN {}\n", tile_side,
                                   tile_items, KernelSet::pack_run);
  std::string cases;
  for (const auto name : operator_names) {
    macros += fmt::format("#define OP_{} {}\n", name, operator_code(name));
    if (operator_code(name) >= operator_code("abs"))
      cases += fmt::format(" case OP_{}: return {}(x);", name, name == "abs" ? "fabs" : name);
  }
  return fmt::format("{}#define NONLINEAR_CASES{}\n\n{}", macros, cases, tensor_code);
}

// A GPU's tile fills lines of 128 bytes or more, within 32 KiB of local memory.
int64_t tile_side_for(const Precision& precision, const KernelTarget& target) {
  if (target.cpu_vector_bytes > 0) return 16;
  return precision.parts() * precision.real_bytes() == 4 ? 64 : 32;
}

}  // namespace

int32_t operator_code(std::string_view name) {
  return static_cast<int32_t>(std::ranges::find(operator_names, name) - operator_names.begin());
}

TensorKernels::TensorKernels(const Precision& precision, const KernelTarget& target)
    : tile_side_(tile_side_for(precision, target)),
      tile_items_(target.cpu_vector_bytes > 0 ? 32 : 256),
      product_(precision, tensor_prelude(tile_side_, tile_items_)),
      list_places_{product_.prelude(), list_places_code, "list_places"},
      pack_(variants_of(pack_tensor_code, "pack_tensor")),
      combine_(variants_of(combine_code, "combine")),
      fold_(variants_of(fold_code, "fold")) {}

TensorKernels::Variants TensorKernels::variants_of(const char* code, const char* entry) const {
  const auto variant = [&](int is_linear) {
    return Kernel{product_.prelude(), fmt::format("#define IS_LINEAR {}\n{}{}", is_linear, unary_code, code), entry};
  };
  return {variant(1), variant(0)};
}

const Kernel& TensorKernels::variant_for(const Variants& variants, std::span<const TensorTerm> terms) {
  const auto is_linear = [](const TensorTerm& term) {
    return term.operand == nullptr || operator_code(term.op) < operator_code("abs");
  };
  return std::ranges::all_of(terms, is_linear) ? variants.linear : variants.general;
}

}  // namespace ksweep::plugin

// A call of a tensor function, read once into plain data.
#pragma once

#include <array>

#include "ksweep/plugin.hpp"

namespace ksweep::plugin {

enum class TensorOperation { contraction, permutation, reduction, binary, trinary };
inline constexpr std::array<const char*, 5> tensor_function_names{"contraction", "permutation", "reduction", "binary",
                                                                  "trinary"};

// Indices into the arrays below.
enum Tensor : size_t { tensor_a, tensor_b, tensor_c, tensor_d };

struct Mode {
  int64_t extent = 1;
  std::array<int64_t, 4> strides{};  // 0 in a tensor that lacks the mode
};
using Modes = std::vector<Mode>;

int64_t size_of(const Modes& modes);
// Sorts the modes by their strides in that tensor, and merges those that are contiguous in every tensor.
Modes in_order_of(Tensor tensor, Modes modes);

// How a tensor takes part: scalar * op(tensor), joined to the terms before it. D has only its `op`.
struct TensorTerm {
  const ksweep_operand* operand = nullptr;  // null if it is absent or must not be read
  std::complex<double> scalar = 0;          // rounded to the compute type
  std::string_view op = "identity";
  std::string_view join = "add";  // for A, how a reduction folds it
};

struct TensorCall {
  explicit TensorCall(const Call& call);

  TensorOperation operation;
  ksweep_type type;
  std::array<TensorTerm, 4> terms{};
  // The modes that are longer than 1, by which of A, B and D have them. Where B takes no part, `m` are those that D
  // keeps and `k` those that it lacks; an element-wise operation has only `m`.
  Modes m;
  Modes n;
  Modes k;
  Modes batch;
};

// What a fold with this operator starts from.
double neutral_element(std::string_view join);

}  // namespace ksweep::plugin

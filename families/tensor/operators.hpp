// What may be applied to a tensor's elements, and to which values.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>

#include "ksweep/element_type.hpp"

namespace ksweep::tensor {

// clang-format off
enum class Unary {
  identity, neg, conj,
  abs, relu, ceil, floor,
  sqrt, rcp, exp, log, sigmoid, sin, cos, tan, sinh, cosh, tanh, asin, acos, atan, asinh, acosh, atanh,
};
// clang-format on
enum class Binary { add, mul, min, max };

// It commutes with scaling, and takes complex numbers too.
constexpr bool is_linear(Unary op) { return op <= Unary::conj; }
// Its result needs no rounding.
constexpr bool is_exact(Unary op) { return op <= Unary::floor; }
constexpr bool makes_integers(Unary op) { return op == Unary::ceil || op == Unary::floor; }

// The arguments for which an operator's result is finite, even in half precision and after some rounding.
struct Domain {
  bool has_negatives = true;
  double least = 0;  // magnitude
  double most = 1e4;

  bool contains(double x) const { return (has_negatives || x >= 0) && std::abs(x) >= least && std::abs(x) <= most; }
};

struct UnaryFacts {
  std::string_view name;
  double one_at = 1;  // where the result is 1 or -1, or nearly
  Domain domain{};
};

// In the order of the enumerations.
inline constexpr std::array<UnaryFacts, 24> unary_facts{{
    {"identity"},
    {"neg"},
    {"conj"},
    {"abs"},
    {"relu"},
    {"ceil"},
    {"floor"},
    {"sqrt", 1, {.has_negatives = false}},
    {"rcp", 1, {.least = 0.25}},
    {"exp", 0, {.most = 8}},
    {"log", 2.718281828459045, {.has_negatives = false, .least = 0x1p-7}},
    {"sigmoid", 20, {.most = 32}},
    {"sin", 1.5707963267948966, {.most = 64}},
    {"cos", 0, {.most = 64}},
    {"tan", 0.7853981633974483, {.most = 1.25}},
    {"sinh", 0.881373587019543, {.most = 8}},
    {"cosh", 0, {.most = 8}},
    {"tanh", 10},
    {"asin", 0.8414709848078965, {.most = 0.953125}},
    {"acos", 0.5403023058681398, {.most = 0.953125}},
    {"atan", 1.5574077246549023},
    {"asinh", 1.1752011936438014},
    {"acosh", 1.5430806348152437, {.has_negatives = false, .least = 1.0625}},
    {"atanh", 0.7615941559557649, {.most = 0.953125}},
}};
inline constexpr std::array<std::string_view, 4> binary_names{"add", "mul", "min", "max"};

inline const UnaryFacts& facts_of(Unary op) { return unary_facts.at(static_cast<size_t>(op)); }
// The name must be one of theirs.
inline Unary unary_named(std::string_view name) {
  return static_cast<Unary>(std::ranges::find(unary_facts, name, &UnaryFacts::name) - unary_facts.begin());
}
inline Binary binary_named(std::string_view name) {
  return static_cast<Binary>(std::ranges::find(binary_names, name) - binary_names.begin());
}

// For the operators that are not exact. Real is double or long double.
template <class Real>
Real apply_rounded(Unary op, Real x);

template <class Real>
Real apply(Unary op, Real x) {
  switch (op) {
    case Unary::identity:
    case Unary::conj: return x;
    case Unary::neg: return -x;
    case Unary::abs: return std::abs(x);
    case Unary::relu: return std::max<Real>(x, 0);
    case Unary::ceil: return std::ceil(x);
    case Unary::floor: return std::floor(x);
    default: return apply_rounded(op, x);
  }
}

template <class Real>
Real apply(Binary op, Real x, Real y) {
  switch (op) {
    case Binary::add: return x + y;
    case Binary::mul: return x * y;
    case Binary::min: return std::min(x, y);
    default: return std::max(x, y);
  }
}

// The type of a function's tensors, and the type that it is asked to compute in.
struct Types {
  const ElementType* data;
  const ElementType* compute;

  const ElementType& narrower() const { return compute->digits < data->digits ? *compute : *data; }
  // Matrix units add in single precision whatever the compute type, and hipTensor's tolerances expect it.
  const ElementType& sums() const {
    return compute->part_bytes < sizeof(float) ? element_type(KSWEEP_TYPE_F32) : *compute;
  }
  // How far an operator's result may be from the true one, relative to it.
  double error_of(Unary op) const;
};

}  // namespace ksweep::tensor

// What a sound implementation may lose. It computes in single precision, in any order, and may store a value that it
// will multiply in the operands' type.
#pragma once

#include <cmath>

#include "ksweep/element_type.hpp"

namespace ksweep::operators {

inline constexpr double single_roundoff = 0x1p-24;
// The relative error of a fast exp, rsqrt or division. The roughest in wide use are vectorised exps, at 20 ulp.
inline constexpr double approximation_error = 64 * single_roundoff;

// Relative to the sum of the terms' magnitudes. The constant covers the products and a scaling.
inline double sum_error(int64_t terms) { return (static_cast<double>(terms) + 8) * single_roundoff; }

// The relative error of a softmax's weight, apart from that of its logit: two exps, a division and a sum. An online
// softmax also rescales its sum at each new maximum, which happens about log2(terms) times.
inline double weight_error(int64_t terms) {
  return (3 + std::log2(static_cast<double>(terms))) * approximation_error + 2 * sum_error(terms);
}

// The error of exp's argument. With exp2, the logit and the maximum are each multiplied by log2(e) and rounded.
inline double argument_error(double logit, double maximum) {
  return 4 * single_roundoff * (std::abs(logit) + std::abs(maximum));
}

// At least exp(error) - 1, and cheaper than that for the usual small errors.
inline double growth(double error) { return error <= 1 ? error * (1 + error) : std::exp(std::min(error, 300.0)); }

// What storing a value of at most 1 may lose. A subnormal one may be flushed to zero.
inline double storing_error(const ElementType& type, double value) {
  return value < type.smallest_normal() ? value : type.unit_roundoff() * value;
}

}  // namespace ksweep::operators

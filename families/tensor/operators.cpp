#include "families/tensor/operators.hpp"

namespace ksweep::tensor {

template <class Real>
Real apply_rounded(Unary op, Real x) {
  switch (op) {
    case Unary::sqrt: return std::sqrt(x);
    case Unary::rcp: return 1 / x;
    case Unary::exp: return std::exp(x);
    case Unary::log: return std::log(x);
    case Unary::sigmoid: return 1 / (1 + std::exp(-x));
    case Unary::sin: return std::sin(x);
    case Unary::cos: return std::cos(x);
    case Unary::tan: return std::tan(x);
    case Unary::sinh: return std::sinh(x);
    case Unary::cosh: return std::cosh(x);
    case Unary::tanh: return std::tanh(x);
    case Unary::asin: return std::asin(x);
    case Unary::acos: return std::acos(x);
    case Unary::atan: return std::atan(x);
    case Unary::asinh: return std::asinh(x);
    case Unary::acosh: return std::acosh(x);
    default: return std::atanh(x);
  }
}

template double apply_rounded(Unary, double);
template long double apply_rounded(Unary, long double);

// OpenCL C allows these functions up to 5 units in the last place, each twice the unit roundoff, and sigmoid is three
// operations; we allow 8. A 16-bit result is rounded besides, perhaps at each of those three.
double Types::error_of(Unary op) const {
  if (is_exact(op)) return 0;
  return 16 * sums().unit_roundoff() + (narrower().part_bytes < sizeof(float) ? 3 * narrower().unit_roundoff() : 0);
}

}  // namespace ksweep::tensor

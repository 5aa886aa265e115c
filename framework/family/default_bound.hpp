// How far an output may be from a family's reference, when the family does not say.
//
// A sound algorithm gives the right answer, give or take some roundings, for inputs that are off by some roundings. So
// each output y has a scale S = |y| + (how far y moves, for each relative change of the inputs). For a sum of products
// S is about the sum of the terms' magnitudes, and in general it grows wherever the function cancels or amplifies. The
// bound is that of a sum of n terms with magnitude S (error_bound.hpp), plus 16 roundings of S for approximations of
// functions such as exp, plus two roundings to the output's own type. Anything below the smallest normal number may be
// lost, since fast kernels flush it.
#pragma once

#include "function/error_bound.hpp"
#include "operands/data_source.hpp"

namespace ksweep {

class DefaultBound {
 public:
  DefaultBound(const ElementType& output, const ElementType& compute, double terms, DataKind data) {
    if (output.is_integer) return;
    constexpr double approximations = 16;
    const double roundoff = compute.is_integer ? output.unit_roundoff() : compute.unit_roundoff();
    // Any kind of data but `real` repeats values, so that rounding errors add up.
    const SumBound sum(terms, output.is_complex(), roundoff, data != DataKind::real);
    // The reference computes in doubles, so it errs as much as a backend in double precision does.
    const double erring_sides = compute.digits >= std::numeric_limits<double>::digits ? 2 : 1;
    for_scale_ = erring_sides * (sum(1, 1) + approximations * roundoff);
    for_magnitude_ = 2 * output.unit_roundoff();
    underflow_ = (terms + approximations) * (compute.is_integer ? output : compute).smallest_normal() +
                 output.smallest_subnormal();
  }

  double operator()(double magnitude, double sensitivity) const {
    return for_scale_ * (magnitude + sensitivity) + for_magnitude_ * magnitude + underflow_;
  }

 private:
  double for_scale_ = 0;
  double for_magnitude_ = 0;
  double underflow_ = 0;
};

}  // namespace ksweep

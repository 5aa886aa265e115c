// How far an honest sum of products may be from the true one.
//
// With unit roundoff u, n terms and S the sum of their magnitudes, the textbook bound is about n·u·S. That passes TF32
// as FP32 at n = 4096. On random data, rounding errors behave as independent with mean zero, and then grow as sqrt(n)
// (Higham and Mary, "A new approach to probabilistic rounding error analysis", SIAM J. Sci. Comput. 41, 2019).
//
// Each addition errs by at most u times its partial sum. Terms of random sign have partial sums of at most S/2 in any
// order, even sorted by sign, and the total error has a standard deviation below 0.15·sqrt(n)·u·S: we allow
// (4 + 2·sqrt(n))·u·S. A part L of the sum that is there throughout (beta·C, or terms of one sign) adds a deviation of
// at most sqrt(n/3)·u·L, so it gets 2.5·sqrt(n)·u·L more, 7.8 deviations in all. Terms below u·L are lost whole rather
// than rounded at random; as the terms' magnitudes span 2^14, we allow for a fraction n·u·2^8 of them.
#pragma once

#include <algorithm>
#include <cmath>

namespace ksweep {

class SumBound {
 public:
  // `errors_correlate`: the data repeats values, so that only the textbook bound is sound.
  SumBound(double terms, bool is_complex, double unit_roundoff, bool errors_correlate) {
    // A complex product has twice the terms, and the three-multiplication method adds sums of its own.
    const double length = is_complex ? 2 * terms : terms;
    const double fixed = is_complex ? 6 : 2;  // products and scalars
    worst_ = (length + fixed) * unit_roundoff / std::max(0.5, 1 - length * unit_roundoff);
    scattered_ = errors_correlate ? worst_ : (2 + fixed + 2 * std::sqrt(length)) * unit_roundoff;
    lasting_ = (2.5 * std::sqrt(length) + length * std::min(1.0, length * unit_roundoff * 256)) * unit_roundoff;
  }

  double operator()(double magnitudes, double lasting) const {
    return std::min(worst_ * magnitudes, scattered_ * magnitudes + lasting_ * lasting);
  }

 private:
  double worst_;
  double scattered_;
  double lasting_;
};

}  // namespace ksweep

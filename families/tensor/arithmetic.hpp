// Expected values that carry their own error bounds (Wilkinson's running error analysis), for the functions whose
// outputs take only a few operations each.
#pragma once

#include <functional>
#include <limits>
#include <span>

#include "families/tensor/operators.hpp"
#include "function/meaning.hpp"

namespace ksweep::tensor {

// Wide is double, or long double for a backend that computes in double.
template <class Wide>
struct Approximate {
  Wide value = 0;
  double error = 0;  // of an honest backend; infinite where nothing can be expected of one

  double magnitude() const { return static_cast<double>(std::abs(value)); }
};

inline constexpr double unknown_error = std::numeric_limits<double>::infinity();

class Arithmetic {
 public:
  Arithmetic(const Types& types, bool flushes_subnormals);

  // The true value of an input.
  template <class Wide>
  Approximate<Wide> given(double value) const {
    return {value, std::abs(value) < flushed_below_ ? std::abs(value) : 0};
  }

  // Every operator is monotonic or smooth, so the ends of the argument's interval bound the result's.
  template <class Wide>
  Approximate<Wide> apply(Unary op, Approximate<Wide> x) const {
    Approximate<Wide> result{tensor::apply(op, x.value), x.error};
    if (is_linear(op)) return result;
    if (x.error > 0 && x.error != unknown_error) {
      const auto moved = [&](Wide end) { return static_cast<double>(std::abs(tensor::apply(op, end) - result.value)); };
      result.error = std::fmax(moved(x.value - x.error), moved(x.value + x.error));
    }
    return is_exact(op) ? result : rounded(result, operator_error_ * (result.magnitude() + result.error));
  }

  template <class Wide>
  Approximate<Wide> scale(double scalar, Approximate<Wide> x) const {
    if (scalar == 0) return {};
    const Approximate<Wide> result{scalar * x.value, std::abs(scalar) * x.error};
    return std::abs(scalar) == 1 ? result : in_compute_type(result);
  }

  template <class Wide>
  Approximate<Wide> combine(Binary op, Approximate<Wide> x, Approximate<Wide> y) const {
    const Wide value = tensor::apply(op, x.value, y.value);
    if (op == Binary::add) return rounded<Wide>({value, x.error + y.error}, step_ * (x.magnitude() + y.magnitude()));
    if (op != Binary::mul) return {value, std::max(x.error, y.error)};
    return in_compute_type<Wide>({value, x.magnitude() * y.error + (y.magnitude() + y.error) * x.error});
  }

  template <class Wide>
  Approximate<Wide> in_compute_type(Approximate<Wide> x) const {
    return rounded(x, step_ * (x.magnitude() + x.error));
  }

  // A value with no error is one of the inputs, or its negative, and so is stored as it is.
  template <class Wide>
  double bound_once_stored(Approximate<Wide> x) const {
    if (x.error == 0) return 0;
    return x.magnitude() + x.error < largest_stored_ ? x.error + storing_ * (x.magnitude() + x.error) : unknown_error;
  }

 private:
  template <class Wide>
  Approximate<Wide> rounded(Approximate<Wide> x, double rounding) const {
    const double error = x.error + rounding + underflow_;
    return {x.value, x.magnitude() + error < largest_computed_ ? error : unknown_error};
  }

  double step_;  // the relative error of one operation
  double storing_;
  double operator_error_;
  double flushed_below_;
  double underflow_;
  double largest_computed_;
  double largest_stored_;
};

// Writes what is expected of the output's elements, from `at` on in its compact form.
template <class Wide>
using Expectation = std::function<void(const Arithmetic&, int64_t at, std::span<Approximate<Wide>>)>;

// If `is_exact`, equality is required. If nothing can be expected of any element, the output is not judged.
// `work` counts the input elements that are read.
template <class Wide>
Verdict judge(const Elements& output, const Types& types, bool is_exact, const Allowances& allowances, int64_t work,
              const Expectation<Wide>& expect);

}  // namespace ksweep::tensor

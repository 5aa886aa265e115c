#include "families/lapack/given_inputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "families/lapack/algebra/tridiagonal.hpp"
#include "function/check_log.hpp"

namespace ksweep::lapack {
namespace {

const Elements* given_operand(OperandValues operands, std::initializer_list<std::string_view> names) {
  const auto found =
      std::ranges::find_if(operands, [&](const Elements& one) { return std::ranges::count(names, one.name) > 0; });
  return found == operands.end() ? nullptr : &*found;
}

// Householder's reduction to a bidiagonal matrix, in long double, and then bisection.
template <class Number>
std::vector<double> singular_values_in(const Matrix& tall) {
  const int64_t m = tall.rows();
  const int64_t n = tall.columns();
  const auto conjugate = [](Number value) {
    if constexpr (std::is_same_v<Number, Wide>) value = conj(value);
    return value;
  };
  std::vector<Number> a;
  for (const Scalar& value : tall.values()) {
    if constexpr (std::is_same_v<Number, Wide>)
      a.emplace_back(value);
    else
      a.push_back(value.real());
  }
  // Clears all but the first of `length` elements, does the same to `others` further lines, and returns their norm.
  const auto reflect = [&](int64_t first, int64_t step, int64_t length, int64_t next_line, int64_t others) {
    std::vector<Number> v;
    long double squares = 0;
    for (int64_t i = 0; i < length; ++i) squares += std::norm(v.emplace_back(a[first + i * step]));
    const long double size = std::sqrt(squares);
    if (size == 0) return 0.0;
    const long double head = std::abs(v[0]);
    v[0] += head == 0 ? Number(size) : v[0] * (size / head);
    for (int64_t line = 1; line <= others; ++line) {
      Number* x = &a[first + line * next_line];
      Number weight = 0;
      for (int64_t i = 0; i < length; ++i) weight += conjugate(v[i]) * x[i * step];
      weight /= size * (size + head);
      for (int64_t i = 0; i < length; ++i) x[i * step] -= weight * v[i];
    }
    return static_cast<double>(size);
  };
  Matrix main(n, 1);
  Matrix beside(std::max<int64_t>(0, n - 1), 1);
  for (int64_t k = 0; k < n; ++k) {
    main[k] = reflect(k + k * m, 1, m - k, m, n - k - 1);
    if (k + 1 < n) beside[k] = reflect(k + (k + 1) * m, m, n - k - 1, 1, m - k - 1);
  }
  const Tridiagonal both_signs = Tridiagonal::of_bidiagonal(main, beside);
  std::vector<double> values;
  for (int64_t k = 0; k < n; ++k) values.push_back(static_cast<double>(both_signs.eigenvalue(2 * n - 1 - k)));
  return values;
}

std::vector<double> singular_values_of(const Matrix& a) {
  const Matrix tall = a.rows() >= a.columns() ? a : a.adjoint();
  const bool is_real = std::ranges::all_of(a.values(), [](Scalar value) { return value.imag() == 0; });
  return is_real ? singular_values_in<long double>(tall) : singular_values_in<Wide>(tall);
}

// Shifted until it is definite, a Hermitian matrix has its eigenvalues as its singular values.
std::vector<double> eigenvalues_of(Matrix hermitian) {
  long double squares = 0;
  for (const Scalar& value : hermitian.values()) squares += std::norm(Wide(value));
  const auto shift = static_cast<double>(std::min(norm(hermitian), std::sqrt(squares)));
  for (int64_t i = 0; i < hermitian.rows(); ++i) hermitian(i, i) += shift;
  auto values = singular_values_of(hermitian);
  for (double& value : values) value -= shift;
  return values;
}

// Hears the residuals of a check that goes on past its failures.
class ResidualsAlone : public CheckLog {
 public:
  ResidualsAlone() : outer_(std::exchange(current, this)) { goes_on = true; }
  ~ResidualsAlone() override { current = outer_; }

  void element(const Elements& /*output*/, int64_t /*row*/, int64_t /*column*/, Scalar /*expected*/,
               double /*bound*/) override {}
  void value(std::string_view /*name*/, int64_t /*at*/, Scalar /*got*/, Scalar /*expected*/,
             double /*bound*/) override {}
  void residual(std::string_view name, long double norm, long double limit,
                const std::function<std::vector<Formula>()>& formulas) override {
    if (std::isnan(limit) || std::isnan(norm) || !verdict.holds()) return;
    if (outer_ != nullptr) outer_->residual(name, norm, limit, formulas);
    const auto error = norm == 0 ? 0 : static_cast<double>(norm / limit);
    verdict.is_judged = true;
    verdict.error = std::max(error, verdict.error.value_or(0));
    if (error >= 1) verdict.wrong = fmt::format("{}: its norm is {:.3g} times the limit", name, error);
  }

  Verdict verdict{.is_judged = false};

 private:
  CheckLog* outer_;
};

}  // namespace

GivenInputs::GivenInputs(OperandValues inputs, const Facts& made) : made_(made) {
  const Elements* a = given_operand(inputs, {"A", "AP", "AB"});
  const Elements* b = given_operand(inputs, {"B", "BP", "BB"});
  const Elements* rcond = given_operand(inputs, {"rcond"});
  const bool has_b = b != nullptr && b->data != nullptr;
  const Elements* values = given_operand(inputs, {"S", "sva", "D", "W", "WR"});
  must_succeed_ = values != nullptr && values->data == nullptr && made.spectrum.rows() > 0 &&
                  (!has_b || given_operand(inputs, {"rank"}) != nullptr);
  is_pencil_ = has_b && b->shape.symmetry != Symmetry::none;
  const auto is_written_matrix = [](const Elements& one) {
    return one.data == nullptr && !one.shape.is_vector && !one.shape.is_scalar && one.count() > 0;
  };
  const bool has_vectors =
      std::ranges::any_of(inputs, is_written_matrix) || (is_pencil_ && a != nullptr && a->shape.is_full());
  gives_only_values_ = values != nullptr && values->data == nullptr && made.spectrum.rows() > 0 && !has_vectors;
  computed_.spectrum = Matrix(made.spectrum.rows(), 1, std::numeric_limits<double>::quiet_NaN());
  if (a == nullptr || a->data == nullptr || is_pencil_) return;

  const bool is_general = made.left && made.right;
  const bool is_hermitian = !is_general && must_succeed_ && !values->type->is_complex() &&
                            given_operand(inputs, {"WI", "VL", "VS"}) == nullptr;
  if (made.spectrum.rows() != std::min(a->shape.rows, a->shape.columns) ||
      !(is_hermitian ||
        (is_general && (must_succeed_ || has_b) && given_operand(inputs, {"ipiv", "VL", "VS"}) == nullptr)))
    return;
  Matrix matrix = Matrix::of(*a);
  if (!std::ranges::all_of(matrix.values(), is_finite<double>) && !is_hermitian) return;
  // A Hermitian matrix that is stored in full has NaN in the triangle that is not to be read.
  for (int64_t j = 0; is_hermitian && j < matrix.columns(); ++j) {
    for (int64_t i = 0; i < matrix.rows(); ++i) {
      if (std::isnan(matrix(i, j).real())) matrix(i, j) = conj(matrix(j, i));
    }
  }
  const auto spectrum = is_hermitian ? eigenvalues_of(matrix) : singular_values_of(matrix);
  knows_spectrum_ = true;
  std::ranges::copy(spectrum, computed_.spectrum.values().begin());
  if (is_hermitian || spectrum.empty()) return;

  const double noise = 4 * a->type->unit_roundoff() * static_cast<double>(std::max(matrix.rows(), matrix.columns()));
  for (Scalar& value : computed_.spectrum.values()) value = value.real() < noise * spectrum[0] ? 0 : value;
  if (rcond != nullptr && rcond->data != nullptr) rcond->set(0, noise);
}

Verdict GivenInputs::judge(OperandValues outputs, const std::function<Verdict(const Facts&)>& check) const {
  Verdict unjudged{.is_judged = false};
  CheckLog* const listener = std::exchange(CheckLog::current, nullptr);
  const Verdict verdict = check(computed_);
  const bool is_of_degree = verdict.error && std::isfinite(*verdict.error);
  const bool is_true_whatever_the_facts =
      (knows_spectrum_ && (verdict.holds() || is_of_degree)) || check(made_).wrong == verdict.wrong;
  CheckLog::current = listener;
  // The matrix may well be singular, or not definite.
  const Elements* info = given_operand(outputs, {"info"});
  const double code = info != nullptr ? info->get(0).real() : 0;
  if (code > 0 && code < 1 << 24 && !must_succeed_ && !verdict.holds() && !is_of_degree) return unjudged;
  // Rounding may decide a rank, and the limits for a pencil assume that B is near the identity.
  if (verdict.wrong.starts_with("rank") || (is_pencil_ && !verdict.holds() && is_of_degree)) return unjudged;
  if (is_true_whatever_the_facts) return listener != nullptr ? check(computed_) : verdict;
  ResidualsAlone residuals;
  check(computed_);
  if (residuals.verdict.holds()) return gives_only_values_ && !knows_spectrum_ ? unjudged : residuals.verdict;
  return is_pencil_ ? unjudged : residuals.verdict;
}

}  // namespace ksweep::lapack

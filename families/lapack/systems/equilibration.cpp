// Scale factors. Those of the routines that end in b are powers of two, and so may be off by a factor of 2.
#include <algorithm>
#include <cmath>

#include "families/lapack/attachments.hpp"

namespace ksweep::lapack {
namespace {

class ScaleChecks {
 public:
  // Complex routines may measure by |re| + |im|, which is up to √2 times the magnitude.
  ScaleChecks(const Arguments& call, Judge& judge)
      : judge_(&judge),
        has_powers_(call.routine().ends_with('b')),
        factor_((has_powers_ ? 2 : 1) * (1 + judge.limit(1, 1))),
        complex_factor_(call.is_complex() && !call.routine().starts_with('p') ? std::sqrt(2.0L) : 1) {}

  Matrix read_scales(std::string_view name) const {
    Matrix scales = judge_->output(name);
    for (int64_t i = 0; i < scales.rows(); ++i) {
      int exponent = 0;
      const double fraction = std::frexp(scales[i].real(), &exponent);
      judge_->require(has_powers_ ? fraction == 0.5 : fraction > 0, "{}({}): got {}, expected a {}", name, i,
                      scales[i].real(), has_powers_ ? "power of 2" : "positive number");
    }
    return scales;
  }

  void near(const std::string& name, double got, long double expected, long double more = 1) const {
    const long double factor = factor_ * complex_factor_ * more;
    judge_->require(got <= expected * factor && expected <= got * factor, "{}: got {:.9g}, expected {:.9g}", name, got,
                    static_cast<double>(expected));
  }
  void near(const std::string& name, long double expected, long double more = 1) const {
    near(name, judge_->output(name)[0].real(), expected, more);
  }

  // poequb gives the ratio from before it rounded either factor.
  void ratio(const std::string& name, const Matrix& scales) const {
    const auto [least, most] =
        std::ranges::minmax(scales.values(), {}, [](const Scalar& value) { return value.real(); });
    near(name, static_cast<long double>(least.real()) / most.real(), has_powers_ ? 2 : 1);
  }

  // Checks the factors that give each column a largest element of 1. Returns the first column of zeros instead, from 1.
  int64_t columns(const char* name, const char* ratio_name, const Matrix& matrix) const {
    std::vector<long double> largest;
    for (int64_t j = 0; j < matrix.columns(); ++j) {
      if (largest.emplace_back(largest_magnitude(matrix.block(0, j, matrix.rows(), 1))) == 0) return j + 1;
    }
    const Matrix scales = read_scales(name);
    for (int64_t j = 0; j < matrix.columns(); ++j)
      near(fmt::format("{}({})", name, j), scales[j].real(), 1 / largest[j]);
    ratio(ratio_name, scales);
    return 0;
  }

 private:
  Judge* judge_;
  bool has_powers_;
  long double factor_;
  long double complex_factor_;
};

void check_general_scales(const Arguments& call, Judge& judge) {
  const ScaleChecks checks(call, judge);
  Matrix a = judge.input("A");
  if (a.is_empty()) return judge.require_info(0);
  checks.near("amax", largest_magnitude(a));
  if (const int64_t row = checks.columns("R", "rowcnd", a.transposed()); row > 0) return judge.require_info(row);
  const Matrix rows = judge.output("R");
  for (int64_t j = 0; j < a.columns(); ++j) {
    for (int64_t i = 0; i < a.rows(); ++i) a(i, j) *= rows[i].real();
  }
  const int64_t column = checks.columns("C", "colcnd", a);
  judge.require_info(column > 0 ? a.rows() + column : 0);
}

void check_definite_scales(const Arguments& call, Judge& judge) {
  const ScaleChecks checks(call, judge);
  const Matrix main = judge.input("A").band(0);
  for (int64_t i = 0; i < main.rows(); ++i) {
    if (main[i].real() <= 0) return judge.require_info(i + 1);
  }
  judge.require_info(0);
  checks.near("amax", largest_magnitude(main));
  const Matrix scales = checks.read_scales("S");
  for (int64_t i = 0; i < main.rows(); ++i)
    checks.near(fmt::format("S({})", i), scales[i].real(), 1 / std::sqrt(main[i].real()));
  if (main.rows() > 0) checks.ratio("scond", scales);
}

// The method stops when each row of S |A| S has a sum within 1/√2 of 1. Rounding S(i) and S(j) to powers of two then
// changes a sum by a factor of up to 4, of which `near` allows 2.
void check_symmetric_scales(const Arguments& call, Judge& judge) {
  constexpr long double spread = 2 / (1 - 0.71);
  const ScaleChecks checks(call, judge);
  const Matrix a = judge.input("A");
  judge.require_info(0);
  checks.near("amax", largest_magnitude(a));
  const Matrix scales = checks.read_scales("S");
  for (int64_t j = 0; j < a.rows(); ++j) {
    long double sum = 0;
    for (int64_t i = 0; i < a.rows(); ++i) sum += scales[i].real() * magnitude(a(i, j)) * scales[j].real();
    checks.near(fmt::format("the sum of row {} of S |A| S", j), static_cast<double>(sum), 1, spread);
  }
  if (a.rows() > 0) checks.ratio("scond", scales);
}

const Attached<Residual> equilibration_checks{{"general_scales", check_general_scales, linear_threshold},
                                              {"definite_scales", check_definite_scales, linear_threshold},
                                              {"symmetric_scales", check_symmetric_scales, linear_threshold}};

}  // namespace
}  // namespace ksweep::lapack

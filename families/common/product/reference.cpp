#include "families/common/product/reference.hpp"

#include <limits>
#include <mutex>

#include "base/parallel.hpp"
#include "families/common/product/dense_rows.hpp"
#include "families/common/traits.hpp"
#include "function/error_bound.hpp"

namespace ksweep {
namespace {

// One element of the equation, and what its error bound depends on.
template <class Wide>
struct Expected {
  std::complex<Wide> value;
  double magnitudes = 0;
  double lasting = 0;            // the magnitudes of the terms' totals
  bool skips_nonfinite = false;  // a term with the scalar 0 is not finite
  bool multiplies_by_zero = false;
};

template <class Number, class Wide>
class Reference {
 public:
  Reference(const Equation& equation, OperandValues inputs, const Elements& output, const Tolerance& tolerance)
      : output_(output), tolerance_(tolerance) {
    double spread = 0;
    double summand_weight = 0;
    for (const auto& term : equation.terms) {
      if (term.left && inputs[term.left->operand].data == nullptr) continue;
      if (term.right && inputs[term.right->operand].data == nullptr) continue;
      auto& dense = terms_.emplace_back(DenseTerm{&term});
      if (term.left) dense.left.emplace(inputs, *term.left);
      if (term.right) dense.right_columns.emplace(inputs, term.right->transpose());
      if (term.right) dense.smallest_normal = inputs[term.right->operand].type->smallest_normal();
      for (const auto& factor : {term.left, term.right}) {
        has_implied_zeros_ |= term.right && !inputs[factor->operand].shape.is_full();
      }
      if (!term.is_active()) continue;
      length_ += static_cast<double>(term.length(inputs));
      if (!term.right) summand_weight += one_norm(term.scalar);
      is_copy_ &= !term.right && term.scalar == 1.0;
      const double partners =
          term.right ? dense.left->largest_finite() / 2 + dense.right_columns->largest_finite() / 2 : 0;
      spread =
          std::max(spread, std::min((1 + one_norm(term.scalar)) * (1 + partners), std::numeric_limits<double>::max()));
    }
    is_copy_ &= length_ <= 1 && tolerance.term_error == 0;
    // The scalar may be applied to either factor first, and what underflows there is multiplied by the other.
    const ElementType& type = *output.type;
    const auto lost_in = [&](const ElementType& format) {
      return tolerance.flushes_subnormals ? format.smallest_normal() : format.smallest_subnormal();
    };
    underflow_ = lost_in(type) + lost_in(*tolerance.sums) * spread * (length_ + 1) * 4 * type.parts;
    // A flushed C is lost times beta.
    if (tolerance.flushes_subnormals) underflow_ += lost_in(type) * summand_weight;
    if (tolerance.scaled_in != nullptr) underflow_ += lost_in(*tolerance.scaled_in) * spread * 4;
  }

  // Threads share the lines. If anything is wrong, one pass then finds the first such element and counts them all.
  Verdict compare(const std::vector<bool>& rows, bool is_complete) const {
    const int64_t lines = output_.shape.lines();
    const int64_t work = rows.empty() ? saturating_product(output_.count(), static_cast<int64_t>(length_) / 16) : 0;
    Verdict all;
    std::mutex mutex;
    bool is_shared = false;
    in_parallel(lines, work, [&](int64_t begin, int64_t end) {
      Verdict share = compare_lines(begin, end, rows, is_complete);
      const std::lock_guard lock(mutex);
      is_shared = end - begin < lines;
      all.merge(std::move(share));
    });
    return all.holds() || !is_shared ? all : compare_lines(0, lines, rows, is_complete);
  }

 private:
  Verdict compare_lines(int64_t begin, int64_t end, const std::vector<bool>& rows, bool is_complete) const {
    const ElementType& type = *output_.type;
    const SumBound sum_bound(length_, type.is_complex(), tolerance_.sums->unit_roundoff(), tolerance_.errors_correlate);
    // Storing may truncate. Scaling in a narrow type rounds the sum, the scalar and their product before that.
    const ElementType& last = tolerance_.scaled_in != nullptr ? *tolerance_.scaled_in : type;
    const double final_rounding =
        last.digits < tolerance_.sums->digits ? (tolerance_.scaled_in != nullptr ? 5 : 2) * last.unit_roundoff() : 0;
    const double largest = std::min(last.largest(), tolerance_.sums->largest());
    const bool needs_equality = tolerance_.exact || (is_copy_ && !tolerance_.flushes_subnormals);
    Tally tally(output_, tolerance_.exact);
    const auto compare_element = [&](int64_t row, int64_t column, Scalar got) {
      if (!rows.empty() && !rows[row]) return;
      if (tolerance_.reads_imaginary_diagonal && row == column && std::isnan(one_norm(got)))
        return tally.excuse(trait::reads_imaginary_diagonal);
      const auto expected = element(row, column);
      const double bound =
          needs_equality ? 0
                         : sum_bound(expected.magnitudes, expected.lasting) + final_rounding * expected.lasting +
                               tolerance_.term_error * expected.magnitudes + underflow_ + flushed_terms(row, column);
      if (!expected.skips_nonfinite && tally.accept(got, expected.value, bound)) return;
      if (!is_finite(got) && is_finite(expected.value) && expected.magnitudes > largest / 2) return;  // may overflow
      if (!excused(tally, got, expected)) tally.compare(row, column, got, expected.value, bound);
    };
    output_.for_each_run(begin, end, [&](const Line& run, const double* parts) {
      for (int64_t i = 0; i < run.count; ++i) {
        const Scalar got = type.is_complex() ? Scalar(parts[2 * i], parts[2 * i + 1]) : Scalar(parts[i]);
        const bool by_rows = output_.shape.by_rows;
        compare_element(by_rows ? run.index : run.first + i, by_rows ? run.first + i : run.index, got);
      }
    });
    return tally.verdict(is_complete);
  }

  struct DenseTerm {
    const Term* term = nullptr;
    std::optional<DenseRows<Number>> left{};
    std::optional<DenseRows<Number>> right_columns{};
    double smallest_normal = 0;  // of the factors' type

    // The products that one element sums.
    std::pair<int64_t, int64_t> shared_range(int64_t row, int64_t column) const {
      return {std::max(left->extent().first_in(row), right_columns->extent().first_in(column)),
              std::min(left->extent().end_in(row), right_columns->extent().end_in(column))};
    }
  };

  static WideSum<Wide> sum_of(const DenseTerm& term, int64_t row, int64_t column) {
    WideSum<Wide> sum;
    if (!term.right_columns) {
      const Scalar value = term.left ? Scalar(term.left->at(row, column)) : 1.0;
      return {value.real(), value.imag(), one_norm(value)};
    }
    const auto [first, end] = term.shared_range(row, column);
    if (first >= end) return sum;
    const Number* left = &term.left->at(row, first);
    // NOLINTNEXTLINE(readability-suspicious-call-argument): its rows are the columns
    const Number* right = &term.right_columns->at(column, first);
    int64_t k = 0;
    if constexpr (std::is_same_v<Number, double> && std::is_same_v<Wide, double>) {
      // Several sums side by side need not wait for each other.
      constexpr int64_t lanes = 4;
      std::array<double, lanes> sums{};
      std::array<double, lanes> magnitudes{};
      for (; k + lanes <= end - first; k += lanes) {
        for (int64_t lane = 0; lane < lanes; ++lane) {
          const double product = left[k + lane] * right[k + lane];
          sums[lane] += product;
          magnitudes[lane] += std::abs(product);
        }
      }
      sum = {sums[0] + sums[1] + sums[2] + sums[3], 0, magnitudes[0] + magnitudes[1] + magnitudes[2] + magnitudes[3]};
    }
    for (; k < end - first; ++k) sum.add(left[k], right[k]);
    return sum;
  }

  Expected<Wide> element(int64_t row, int64_t column) const {
    Expected<Wide> expected;
    for (const auto& dense : terms_) {
      const Term& term = *dense.term;
      const auto sum = sum_of(dense, row, column);
      if (term.is_active()) {
        const auto value = std::is_same_v<Number, double> ? term.scalar.real() * sum.real
                                                          : times<Wide>(term.scalar, {sum.real, sum.imaginary});
        expected.value += value;
        expected.magnitudes += one_norm(term.scalar) * sum.magnitudes;
        expected.lasting += one_norm(Scalar(value));
      } else if (!std::isfinite(sum.real + sum.imaginary)) {
        expected.skips_nonfinite = true;
        expected.multiplies_by_zero = term.multiplies_by_zero;
      }
    }

    return expected;
  }

  // The magnitudes of the terms that have a subnormal factor, if the library may take those as 0.
  double flushed_terms(int64_t row, int64_t column) const {
    if (!tolerance_.flushes_subnormals) return 0;
    double total = 0;
    for (const auto& dense : terms_) {
      if (!dense.right_columns || !dense.term->is_active()) continue;
      const auto [first, end] = dense.shared_range(row, column);
      for (int64_t k = first; k < end; ++k) {
        const double left = one_norm(dense.left->at(row, k));
        const double right =
            one_norm(dense.right_columns->at(column, k));  // NOLINT(readability-suspicious-call-argument)
        if (std::min(left, right) < dense.smallest_normal && std::isfinite(left * right))
          total += one_norm(dense.term->scalar) * left * right;
      }
    }
    return total;
  }

  // Whether a trait explains a NaN, so that the element needs no comparing.
  bool excused(Tally& tally, Scalar got, const Expected<Wide>& expected) const {
    const bool is_nan = std::isnan(got.real()) || std::isnan(got.imag());
    if (expected.skips_nonfinite && expected.multiplies_by_zero) {
      if (!is_nan) tally.excuse(trait::zero_scaling);
      return is_nan;
    }
    if (!is_nan || relative_error(got, expected.value, 0, output_.type->is_complex()) == 0) return false;
    const bool spreads = has_implied_zeros_ && tolerance_.has_nonfinite_input;
    if (expected.skips_nonfinite) {
      tally.excuse(trait::zero_alpha);
    } else if (spreads) {
      tally.excuse(trait::zero_times_infinity);
    }
    return expected.skips_nonfinite || spreads;
  }

  Elements output_;
  Tolerance tolerance_;
  std::vector<DenseTerm> terms_;
  double length_ = 0;
  double underflow_ = 0;
  bool is_copy_ = true;
  bool has_implied_zeros_ = false;
};

// Evenly spread suspects, the first among them, as many as take about a second.
std::vector<bool> sample_rows(const std::vector<int64_t>& suspects, double work_per_row, int64_t rows,
                              bool& is_complete) {
  constexpr double affordable_work = 5e8;
  const auto step = static_cast<size_t>(work_per_row * static_cast<double>(suspects.size()) / affordable_work) + 1;
  is_complete = step == 1;
  std::vector<bool> sampled(rows);
  for (size_t i = 0; i < suspects.size(); i += step) sampled[suspects[i]] = true;
  return sampled;
}

}  // namespace

Verdict compare_with_reference(const Equation& equation, OperandValues inputs, const Elements& output,
                               const Tolerance& tolerance, const std::vector<int64_t>* suspect_rows) {
  if (output.count() == 0) return Tally(output, tolerance.exact).verdict();
  std::vector<bool> rows;
  bool is_complete = true;
  if (suspect_rows != nullptr) {
    double length = 0;
    for (const auto& term : equation.terms) length += static_cast<double>(term.length(inputs));
    rows =
        sample_rows(*suspect_rows, length * static_cast<double>(output.shape.columns), output.shape.rows, is_complete);
  }
  const auto compare = [&]<class Number, class Wide>() {
    return Reference<Number, Wide>(equation, inputs, output, tolerance).compare(rows, is_complete);
  };
  const bool double_is_wider = tolerance.exact || tolerance.sums->part_bytes < sizeof(double);
  if (output.type->is_complex()) {
    return double_is_wider ? compare.operator()<Scalar, double>() : compare.operator()<Scalar, long double>();
  }
  return double_is_wider ? compare.operator()<double, double>() : compare.operator()<double, long double>();
}

}  // namespace ksweep

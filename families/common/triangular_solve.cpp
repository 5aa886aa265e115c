#include "families/common/triangular_solve.hpp"

#include <cmath>

#include "families/common/flushing.hpp"
#include "families/common/nonfinite.hpp"
#include "families/common/product/dense_rows.hpp"
#include "families/common/product/inputs.hpp"
#include "families/common/product/product.hpp"
#include "families/common/traits.hpp"
#include "function/error_bound.hpp"

namespace ksweep {
namespace {

// A long double has the range for the square of any double.
WideScalar divided(WideScalar value, Scalar divisor) {
  const WideScalar wide = divisor;
  return times(std::conj(divisor), value) / (wide.real() * wide.real() + wide.imag() * wide.imag());
}

// A blocked solve may take the solved part times 1 / alpha from the rest, and so scale B only once.
bool has_exact_reciprocal(Scalar alpha) {
  int exponent = 0;
  return std::frexp(std::norm(alpha), &exponent) == 0.5;
}

// Written for a triangle on the left. One on the right is that problem transposed.
template <class Number>
class TriangularSolve : public Meaning {
 public:
  TriangularSolve(Factor triangle, OperandId b, Scalar alpha, bool on_right)
      : triangle_(on_right ? triangle.transpose() : triangle), systems_{b, !on_right}, alpha_(alpha) {}

  void fill(OperandValues inputs, DataSource& source) override {
    solution_.reset();
    errors_correlate_ = source.kind() == DataKind::ties;
    if (source.kind() != DataKind::exact || !fill_exactly(inputs, source)) fill_well_conditioned(inputs, source);
  }

  void adopt(OperandValues /*inputs*/) override {
    solution_.reset();
    errors_correlate_ = true;
  }

  Verdict check(OperandValues inputs, OperandValues outputs, const Allowances& allowances) const override {
    const Elements& x = outputs[systems_.operand];
    if (solution_) {
      Tally tally(x, true);
      x.for_each([&](int64_t row, int64_t column, Scalar got) {
        const Scalar expected = number_from<Number>(alpha_) * element(*solution_, row, column);
        if (got != expected) tally.compare(row, column, got, expected, 0);
      });
      return tally.verdict();
    }
    return allowing_for_flushing(allowances, [&](bool flushes) {
      const double lost = flushes ? x.type->smallest_normal() : x.type->smallest_subnormal();
      return x.type->part_bytes < sizeof(double) ? compare_with_substitution<double>(inputs, outputs, lost)
                                                 : compare_with_substitution<long double>(inputs, outputs, lost);
    });
  }

 private:
  // `systems` has one right-hand side in each row; (row, column) is a place in B.
  const Number& element(const DenseRows<Number>& systems, int64_t row, int64_t column) const {
    // NOLINTNEXTLINE(readability-suspicious-call-argument): transposed on purpose
    return systems_.transposed ? systems.at(column, row) : systems.at(row, column);
  }

  // Libraries invert diagonals or whole diagonal blocks, so those inverses must be exact too. Element (i, j) is
  // p[i] * q[j], each a unit (1, -1, i or -i) times 1 or 2: a scaled triangle of ones. Every element is in play, yet
  // the inverse of a block has only scaled 1, -1 and 0. X is chosen, and B follows from running sums.
  bool fill_exactly(OperandValues inputs, DataSource& source) {
    const Elements& a = inputs[triangle_.operand];
    const Elements& b = inputs[systems_.operand];
    const Extent extent(a.shape, triangle_.transposed);
    const auto grain = common_grain({&alpha_, 1}, a.type->digits);
    if (!grain || !has_exact_reciprocal(alpha_)) return false;
    constexpr int64_t largest_inverted_block = 4096;
    const auto length = static_cast<double>(
        std::clamp<int64_t>(extent.longest_row() + largest_inverted_block, 1, std::max<int64_t>(extent.rows, 1)));
    // B and the sum taken from it each reach length * 2 * X; dividing by the diagonal first takes one bit more.
    const double room = std::ldexp(1.0, a.type->digits - 2) / (8 * length * a.type->parts * grain->weight_of(alpha_));
    if (room < 1) return false;

    RandomStream& rng = source.rng();
    const auto unit = [&] {
      const Scalar sign = rng.one_in(2) ? 1 : -1;
      return number_from<Number>(a.type->is_complex() && rng.one_in(2) ? sign * Scalar(0, 1) : sign);
    };
    std::vector<Number> p(extent.rows);
    std::vector<Number> q(extent.rows);
    for (int64_t i = 0; i < extent.rows; ++i) {
      q[i] = unit();
      Number diagonal = 1;
      while (!a.shape.unit_diagonal && diagonal == 1.0) diagonal = rng.one_in(2) ? unit() : 2.0 * unit();
      p[i] = diagonal * number_from<Number>(std::conj(q[i]));
    }
    a.transform([&](int64_t row, int64_t column, Scalar) {
      const Scalar value = triangle_.transposed ? p[column] * q[row] : p[row] * q[column];
      return triangle_.conjugated ? std::conj(value) : value;
    });

    source.fill_integers(b, static_cast<int64_t>(room));
    solution_.emplace(inputs, systems_);
    DenseRows<Number> sides = *solution_;
    for (int64_t system = 0; system < sides.extent().rows && extent.rows > 0; ++system) {
      const Number* x = &solution_->at(system, 0);
      Number* side = &sides.at(system, 0);
      Number window = 0;
      for (int64_t i = 0, first = 0, end = 0; i < extent.rows; ++i) {
        for (; end < extent.end_in(i); ++end) window += q[end] * x[end];
        for (; first < extent.first_in(i); ++first) window -= q[first] * x[first];
        side[i] = p[i] * window;
      }
    }
    b.transform([&](int64_t row, int64_t column, Scalar) { return Scalar(element(sides, row, column)); });
    return true;
  }

  // Diagonally dominant, so that the error of an honest solve stays small whichever way it is done.
  void fill_well_conditioned(OperandValues inputs, DataSource& source) const {
    const Elements& a = inputs[triangle_.operand];
    const Elements& b = inputs[systems_.operand];
    const ElementType& type = *a.type;
    const DataKind kind = source.kind();
    RandomStream& rng = source.rng();
    int b_exponent = exponent_for(kind, type, 1024 * std::max(1.0, one_norm(alpha_)));
    int a_exponent = 0;
    if (kind == DataKind::unbalanced) {
      const double scalar_bits = std::abs(std::log2(one_norm(alpha_)));
      b_exponent = static_cast<int>(std::max(0.0, 0.4 * type.max_exponent - scalar_bits)) * (rng.one_in(2) ? 1 : -1);
      a_exponent = -b_exponent;
    } else if ((kind == DataKind::huge || kind == DataKind::tiny) && rng.one_in(2)) {
      a_exponent = b_exponent * 2 / 3;
    }
    const double scale = a.shape.unit_diagonal ? 1 : std::ldexp(1.0, a_exponent);
    const auto neighbours = static_cast<double>(std::max<int64_t>(1, Extent(a.shape, false).longest_row() - 1));
    const double damping = scale / (2 * neighbours * type.parts);

    source.fill_reals(a, 0);
    a.transform([&](int64_t row, int64_t column, Scalar value) {
      if (row != column) return value * damping;
      const double large = (1 + std::ldexp(static_cast<double>(rng.next()), -64)) * (rng.one_in(2) ? 1 : -1);
      return scale * (type.is_complex() && rng.one_in(2) ? Scalar(value.real(), large) : Scalar(large, value.imag()));
    });
    source.fill_reals(b, b_exponent);
    if (kind == DataKind::nonfinite) plant_nonfinite({&b, 1}, source.rng());
  }

  // Solves again in a wider precision. With M the triangle's comparison matrix, D its diagonal and z = M⁻¹|alpha·b|,
  // substitution errs by at most a sum's rounding times M⁻¹·D·z, and so to first order does multiplying by inverted
  // blocks (Higham, "Accuracy and Stability of Numerical Algorithms", 2nd ed., chapters 8 and 14).
  template <class Wide>
  Verdict compare_with_substitution(OperandValues inputs, OperandValues outputs, double lost_in_underflow) const {
    const Elements& x = outputs[systems_.operand];
    Tally tally(x, false);
    if (x.count() == 0) return tally.verdict();
    const DenseRows<Number> a(inputs, triangle_);
    const DenseRows<Number> sides(inputs, systems_);
    const DenseRows<Number> solved(outputs, systems_);
    const Extent& extent = a.extent();
    const bool lower = extent.above == 0;
    const auto longest = static_cast<double>(extent.longest_row());
    const SumBound sum_bound(longest + 3, x.type->is_complex(), x.type->unit_roundoff(), errors_correlate_);

    struct Unknown {
      Wide real;
      Wide imaginary;
      double size;   // z
      double reach;  // M⁻¹·D·z
    };
    std::vector<Unknown> unknowns(extent.rows);
    for (int64_t system = 0; system < sides.extent().rows; ++system) {
      bool has_nonfinite = false;
      for (int64_t i = 0; i < extent.rows; ++i) has_nonfinite |= !is_finite(Scalar(sides.at(system, i)));
      for (int64_t step = 0; step < extent.rows; ++step) {
        const int64_t i = lower ? step : extent.rows - 1 - step;
        const Scalar side = sides.at(system, i);
        const WideScalar scaled = times<long double>(alpha_, side);
        auto real = static_cast<Wide>(scaled.real());
        auto imaginary = static_cast<Wide>(scaled.imag());
        double size = one_norm(alpha_) * one_norm(side);
        double reach = 0;
        const int64_t first = lower ? extent.first_in(i) : i + 1;
        const int64_t end = lower ? i : extent.end_in(i);
        const Number* row = &a.at(i, i) - i;
        for (int64_t j = first; j < end; ++j) {
          const Unknown& known = unknowns[j];
          if constexpr (std::is_same_v<Number, double>) {
            real -= row[j] * known.real;
          } else {
            real -= row[j].real() * known.real - row[j].imag() * known.imaginary;
            imaginary -= row[j].real() * known.imaginary + row[j].imag() * known.real;
          }
          size += one_norm(row[j]) * known.size;
          reach += one_norm(row[j]) * known.reach;
        }
        const Scalar diagonal = row[i];
        const double least_diagonal = std::max(std::abs(diagonal.real()), std::abs(diagonal.imag()));
        const WideScalar expected = divided({real, imaginary}, diagonal);
        size /= least_diagonal;
        reach = size + reach / least_diagonal;
        unknowns[i] = {static_cast<Wide>(expected.real()), static_cast<Wide>(expected.imag()), size, reach};

        const Scalar got = solved.at(system, i);
        const double underflow =
            lost_in_underflow * (1 + one_norm(alpha_)) * (1 + 1 / least_diagonal) * (longest + 2) * 32;
        const bool is_nan = std::isnan(got.real()) || std::isnan(got.imag());
        if (has_nonfinite && is_nan) {
          if (is_finite(expected)) tally.excuse(trait::zero_times_infinity);
        } else if (has_nonfinite && !is_finite(expected) && !is_finite(got)) {
          continue;  // whether Inf meets Inf of the other sign depends on the order
        } else {
          tally.compare(systems_.transposed ? i : system, systems_.transposed ? system : i, got, expected,
                        sum_bound(reach, reach) + underflow);
        }
      }
    }
    return tally.verdict();
  }

  Factor triangle_;
  Factor systems_;  // B with one right-hand side in each row
  Scalar alpha_;
  std::optional<DenseRows<Number>> solution_;  // set if the data is exact: X for alpha = 1
  bool errors_correlate_ = false;
};

}  // namespace

void expect_triangular_solve(Problem& problem, Factor triangle, OperandId b, Scalar alpha, bool on_right) {
  // With alpha = 0 the triangle is not used, and B becomes 0 whatever it held.
  if (alpha == 0.0) {
    return expect_equation(problem, b, {on_right ? Term{0, Factor{b}, triangle} : Term{0, triangle, Factor{b}}});
  }
  problem.operand(b).access = Access::read_write;
  const Shape& sides = problem.operand(b).layout.shape;
  const auto systems = static_cast<double>(on_right ? sides.rows : sides.columns);
  const double products = systems * static_cast<double>(problem.operand(triangle.operand).layout.shape.count());
  if (problem.type().is_complex()) {
    problem.set_meaning(std::make_unique<TriangularSolve<Scalar>>(triangle, b, alpha, on_right), 8 * products);
  } else {
    problem.set_meaning(std::make_unique<TriangularSolve<double>>(triangle, b, alpha, on_right), 2 * products);
  }
}

}  // namespace ksweep

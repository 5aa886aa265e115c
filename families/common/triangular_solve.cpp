#include "families/common/triangular_solve.hpp"

#include <cmath>

#include "families/common/chunks.hpp"
#include "families/common/flushing.hpp"
#include "families/common/nonfinite.hpp"
#include "families/common/product/inputs.hpp"
#include "families/common/product/product.hpp"
#include "families/common/solve/exact_triangle.hpp"
#include "families/common/solve/residual.hpp"
#include "families/common/solve/residual_screen.hpp"

namespace ksweep {
namespace {

class TriangularSolve : public Meaning {
 public:
  TriangularSolve(Factor triangle, OperandId b, Scalar alpha, bool on_right)
      : triangle_(on_right ? triangle.transpose() : triangle), sides_{b, on_right}, alpha_(alpha) {}

  void fill(OperandValues inputs, DataSource& source) override {
    errors_correlate_ = source.kind() == DataKind::ties;
    is_adopted_ = false;
    is_exact_ = source.kind() == DataKind::exact && exact_.fill(systems_of(inputs), triangle_, source);
    if (!is_exact_) fill_well_conditioned(inputs, source);
  }

  void adopt(OperandValues /*inputs*/) override {
    is_exact_ = false;
    errors_correlate_ = is_adopted_ = true;
  }

  Verdict check(OperandValues inputs, OperandValues outputs, const Allowances& allowances) const override {
    const Systems systems = systems_of(inputs);
    const Solution solution(outputs[sides_.operand], sides_.transposed);
    if (is_exact_) return exact_.check(systems, solution);
    const ElementType& type = systems.type();
    const SumBound rounding(static_cast<double>(systems.triangle.extent().longest_row()) + 3, type.is_complex(),
                            type.unit_roundoff(), errors_correlate_);
    return allowing_for_flushing(allowances, [&](bool flushes) {
      return check_within_bounds(systems, solution,
                                 {rounding, flushes ? type.smallest_normal() : type.smallest_subnormal()});
    });
  }

  // A few vectors, and tiles.
  double memory_needed(std::span<const OperandSpec> operands, DataKind /*kind*/) const override {
    const OperandSpec& triangle = operands[triangle_.operand];
    return 3.0 * sizeof(double) * triangle.type->parts * static_cast<double>(triangle.layout.shape.rows);
  }

 private:
  Systems systems_of(OperandValues inputs) const { return {{inputs, triangle_}, {inputs, sides_}, alpha_}; }

  // Of many systems, only a sample and those that their residuals leave in doubt are solved again.
  Verdict check_within_bounds(const Systems& systems, const Solution& solution, const SolveTolerance& tolerance) const {
    const Region whole = solution.whole();
    const int64_t sample = std::max<int64_t>(2, (1 << 17) / (whole.rows * whole.rows + 1));
    if (is_adopted_ || whole.rows < 8 || whole.columns <= 2 * sample || systems.type().part_bytes < sizeof(float))
      return compare_with_substitution(systems, solution, tolerance, {&whole, 1}).verdict();

    auto is_suspect = find_suspect_systems(systems, solution, tolerance);
    std::fill_n(is_suspect.begin() + (whole.columns - sample) / 2, sample, 1);
    std::vector<Region> regions;
    for (int64_t j = 0; j < whole.columns; ++j) {
      if (is_suspect[j] == 0) continue;
      if (regions.empty() || regions.back().end_column() != j) regions.push_back({0, j, whole.rows, 0});
      ++regions.back().columns;
    }
    Verdict verdict = compare_with_substitution(systems, solution, tolerance, regions).verdict();
    // The other systems' bounds are like theirs.
    verdict.squared_bounds = verdict.squared_bounds.value_or(0) * static_cast<double>(whole.columns) /
                             static_cast<double>(std::ranges::count(is_suspect, 1));
    return verdict;
  }

  // Diagonally dominant, so that the error of an honest solve stays small whichever way it is done.
  void fill_well_conditioned(OperandValues inputs, DataSource& source) const {
    const Elements& a = inputs[triangle_.operand];
    const Elements& b = inputs[sides_.operand];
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
    std::vector<std::pair<int64_t, Scalar>> diagonal;
    a.shape.for_each_line(0, a.shape.unit_diagonal ? 0 : a.shape.lines(), [&](const Line& line) {
      const int64_t at = line.at + line.index - line.first;
      const Scalar value = a.get(at);
      const double large = (1 + std::ldexp(static_cast<double>(rng.next()), -64)) * (rng.one_in(2) ? 1 : -1);
      diagonal.emplace_back(
          at, scale * (type.is_complex() && rng.one_in(2) ? Scalar(value.real(), large) : Scalar(large, value.imag())));
    });
    change_parts(a, [damping](double part) { return part * damping; });
    for (const auto& [at, value] : diagonal) a.set(at, value);
    const Systems systems = systems_of(inputs);
    const bool evens_out = is_worth_screening(systems) && kind != DataKind::ties;
    source.fill_reals(b, evens_out ? 0 : b_exponent);
    if (evens_out) even_out_sides(systems, b_exponent, rng);
    if (kind == DataKind::nonfinite) plant_nonfinite({&b, 1}, source.rng());
  }

  Factor triangle_;
  Factor sides_;
  Scalar alpha_;
  ExactTriangle exact_;
  bool is_exact_ = false;
  bool errors_correlate_ = false;
  bool is_adopted_ = false;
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
  problem.set_meaning(std::make_unique<TriangularSolve>(triangle, b, alpha, on_right),
                      (problem.type().is_complex() ? 8 : 2) * products);
}

}  // namespace ksweep

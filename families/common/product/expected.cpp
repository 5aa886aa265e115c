#include "families/common/product/expected.hpp"

#include "simd/vector_units.hpp"

namespace ksweep {
namespace {

// Reads the pieces of both factors that make a region of a product, and calls visit(first term) on each pair.
template <class Visit>
void for_each_pair_of_tiles(const TermView& term, const Region& region, int64_t depth, Tile& left, Tile& right,
                            Visit visit) {
  const int64_t terms = term.left->extent().columns;
  const Region in_left = term.left->trim({region.row, 0, region.rows, terms});
  const Region in_right = term.right->trim({0, region.column, terms, region.columns});
  const int64_t end = std::min(in_left.end_column(), in_right.end_row());
  for (int64_t first = std::max(in_left.column, in_right.row); first < end; first += depth) {
    const int64_t count = std::min(depth, end - first);
    term.left->read({region.row, first, region.rows, count}, left);
    term.right->read({first, region.column, count, region.columns}, right);
    visit(first);
  }
}

// The value of a term that is no product, without its scalar.
void read_summand(const TermView& term, const Region& region, int parts, Tile& tile) {
  if (term.left) return term.left->read(region, tile);
  tile.assign_zeros(region.rows, region.columns, parts);
  std::fill_n(tile.data(), tile.count(), 1.0);
}

KSWEEP_VECTORISED void add_multiple_precisely(int64_t count, double scalar, const double* from, double* to,
                                              double* corrections) {
#pragma omp simd
  for (int64_t i = 0; i < count; ++i) add_precisely(scalar, from[i], to[i], corrections[i]);
}

// lasting += |re| + |im| of scalar * sums
KSWEEP_VECTORISED void add_lasting(Scalar scalar, const Tile& sums, double* lasting) {
  const int64_t count = sums.count();
  const double* real = sums.data(0);
  const double* imaginary = sums.data(1);
  const double along = scalar.real();
  const double across = scalar.imag();
  if (sums.parts() == 1) {
#pragma omp simd
    for (int64_t i = 0; i < count; ++i) lasting[i] += std::abs(along * real[i]);
  } else {
#pragma omp simd
    for (int64_t i = 0; i < count; ++i)
      lasting[i] +=
          std::abs(along * real[i] - across * imaginary[i]) + std::abs(along * imaginary[i] + across * real[i]);
  }
}

// A sum of products in the precision of `Wide`, and the sum of their magnitudes.
template <class Wide>
struct WideSum {
  Wide real = 0;
  Wide imaginary = 0;
  double magnitudes = 0;
  double flushed = 0;

  void add(double left, double right) {
    real += Wide{left} * right;
    magnitudes += std::abs(left * right);
  }
  void add(Scalar left, Scalar right) {
    real += Wide{left.real()} * right.real() - Wide{left.imag()} * right.imag();
    imaginary += Wide{left.real()} * right.imag() + Wide{left.imag()} * right.real();
    magnitudes += one_norm(left) * one_norm(right);
  }
};

template <class Wide>
std::vector<WideSum<Wide>> sum_singly(const TermView& term, const Tolerance& tolerance, const Region& region,
                                      int64_t depth, int parts, std::span<const Expected> elements) {
  std::vector<WideSum<Wide>> sums(elements.size());
  Tile left;
  Tile right;
  if (!term.right) {
    read_summand(term, region, parts, left);
    std::ranges::transform(elements, sums.begin(), [&](const Expected& element) {
      const Scalar value = left.get(element.row - region.row, element.column - region.column);
      return WideSum<Wide>{value.real(), value.imag(), one_norm(value)};
    });
    return sums;
  }
  const Extent rows = term.left->extent();
  const Extent columns = term.right->transpose().extent();
  const double smallest_normal = term.right->operand().type->smallest_normal();
  for_each_pair_of_tiles(term, region, depth, left, right, [&](int64_t first_term) {
    for (size_t at = 0; at < elements.size(); ++at) {
      const Expected& element = elements[at];
      const int64_t i = element.row - region.row;
      const int64_t j = element.column - region.column;
      const int64_t first = std::max({rows.first_in(element.row), columns.first_in(element.column), first_term});
      const int64_t end = std::min({rows.end_in(element.row), columns.end_in(element.column), first_term + depth});
      WideSum<Wide> sum = sums[at];
      for (int64_t k = first - first_term; k < end - first_term; ++k) {
        parts == 1 ? sum.add(left.plane()(i, k), right.plane()(k, j)) : sum.add(left.get(i, k), right.get(k, j));
        if (!tolerance.flushes_subnormals) continue;
        const double one = one_norm(left.get(i, k));
        const double other = one_norm(right.get(k, j));
        if (std::min(one, other) < smallest_normal && std::isfinite(one * other)) sum.flushed += one * other;
      }
      sums[at] = sum;
    }
  });
  return sums;
}

template <class Wide>
void compute_singly_in(const EquationView& equation, const Tolerance& tolerance, const Region& region, int64_t depth,
                       std::span<Expected> elements) {
  const int parts = equation.output.operand().type->parts;
  for (const TermView& view : equation.terms) {
    const Term& term = *view.term;
    const auto sums = sum_singly<Wide>(view, tolerance, region, depth, parts, elements);
    for (size_t at = 0; at < elements.size(); ++at) {
      const auto& sum = sums[at];
      Expected& expected = elements[at];
      if (term.is_active()) {
        const auto value =
            parts == 1 ? term.scalar.real() * sum.real : times<Wide>(term.scalar, {sum.real, sum.imaginary});
        expected.value += value;
        expected.magnitudes += one_norm(term.scalar) * sum.magnitudes;
        expected.lasting += one_norm(Scalar(value));
        expected.flushed += one_norm(term.scalar) * sum.flushed;
      } else if (!std::isfinite(sum.real + sum.imaginary)) {
        expected.skips_nonfinite = true;
        expected.multiplies_by_zero = term.multiplies_by_zero;
      }
    }
  }
}

}  // namespace

void ExpectedTile::sum_products(const TermView& term, const Tolerance& tolerance, const Region& region, int64_t depth,
                                bool is_precise) {
  sums_.assign_zeros(region.rows, region.columns, values.parts());
  if (is_precise) sum_corrections_.assign_zeros(region.rows, region.columns, values.parts());
  if (!tolerance.exact) sum_magnitudes_.assign_zeros(region.rows, region.columns, 1);
  for_each_pair_of_tiles(term, region, depth, left_, right_, [&](int64_t /*first term*/) {
    for_each_real_product(values.parts(), [&](int left, int right, int to, double sign) {
      if (!is_precise) return add_product(left_.plane(left), right_.plane(right), sums_.plane(to), sign);
      add_product_precisely(left_.plane(left), right_.plane(right), sums_.plane(to), sum_corrections_.data(to), sign);
    });
    if (tolerance.exact) return;
    left_magnitudes_.assign_magnitudes(left_);
    right_magnitudes_.assign_magnitudes(right_);
    add_product(left_magnitudes_.plane(), right_magnitudes_.plane(), sum_magnitudes_.plane());
  });
}

void ExpectedTile::compute(const EquationView& equation, const Tolerance& tolerance, const Region& region,
                           int64_t depth, bool is_precise) {
  const int parts = equation.output.operand().type->parts;
  values.assign_zeros(region.rows, region.columns, parts);
  if (!tolerance.exact) {
    corrections.assign_zeros(region.rows, region.columns, parts);
    magnitudes.assign_zeros(region.rows, region.columns, 1);
    lasting.assign_zeros(region.rows, region.columns, 1);
  }
  const int64_t count = values.count();
  for (const TermView& term : equation.terms) {
    const Scalar scalar = term.term->scalar;
    term.right ? sum_products(term, tolerance, region, depth, is_precise) : read_summand(term, region, parts, sums_);
    for_each_real_product(parts, [&](int of_scalar, int from, int to, double sign) {
      const double factor = sign * (of_scalar == 0 ? scalar.real() : scalar.imag());
      if (factor == 0) return;
      if (!is_precise) return add_multiple(count, factor, sums_.data(from), values.data(to));
      add_multiple_precisely(count, factor, sums_.data(from), values.data(to), corrections.data(to));
      if (term.right) add_multiple(count, factor, sum_corrections_.data(from), corrections.data(to));
    });
    if (tolerance.exact) continue;
    if (!term.right) sum_magnitudes_.assign_magnitudes(sums_);
    // Even with the scalar 0, so that Inf or NaN in such a term shows.
    add_multiple(count, one_norm(scalar), sum_magnitudes_.data(), magnitudes.data());
    add_lasting(scalar, sums_, lasting.data());
  }
}

void compute_singly(const EquationView& equation, const Tolerance& tolerance, const Region& region, int64_t depth,
                    std::span<Expected> elements) {
  if (needs_wider_than_double(tolerance))
    return compute_singly_in<long double>(equation, tolerance, region, depth, elements);
  compute_singly_in<double>(equation, tolerance, region, depth, elements);
}

}  // namespace ksweep

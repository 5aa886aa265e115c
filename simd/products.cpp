#include "simd/products.hpp"

#include <algorithm>
#include <array>

#include "simd/vector_units.hpp"
#include "simd/vectors.hpp"

namespace ksweep {
namespace {

constexpr int64_t most_terms = 256;    // so that a strip of the left factor stays in the first cache
constexpr int64_t most_columns = 192;  // and that much of the right one in the second

bool has_wide_registers() {
#ifdef __x86_64__
  return static_cast<bool>(__builtin_cpu_supports("avx512f"));
#else
  return false;
#endif
}

template <class Real>
struct Product {
  Block<const Real> left;
  Block<const Real> right;
  Block<Real> sums;
  Real* errors;  // null unless it is precise
  Real sign;

  Product part(int64_t row, int64_t column, int64_t rows, int64_t columns) const {
    return {left.part(row, 0, rows, left.columns), right.part(0, column, right.rows, columns),
            sums.part(row, column, rows, columns), errors == nullptr ? nullptr : errors + row + column * sums.leading,
            sign};
  }
};

// Sums that stay in registers.
template <class Real, bool is_precise, int lanes>
struct Sums {
  std::array<Real, lanes> sums{};
  std::array<Real, lanes> errors{};

  void add(int lane, Real left, Real right) {
    if constexpr (is_precise) {
      add_precisely(left, right, sums[lane], errors[lane]);
    } else {
      sums[lane] += left * right;
    }
  }
  void join(int lane, Real sign, Real* to_sums, Real* to_errors, int64_t at) const {
    if constexpr (is_precise) {
      to_errors[at] += sign * errors[lane];
      add_precisely(sign * sums[lane], to_sums[at], to_errors[at]);
    } else {
      to_sums[at] += sign * sums[lane];
    }
  }
};

template <bool is_precise, int rows, int columns, class Real>
void add_tile(const Product<Real>& product) {
  std::array<Sums<Real, is_precise, rows>, columns> tile{};
  for (int64_t k = 0; k < product.left.columns; ++k) {
    const Real* left = product.left.column(k);
#pragma GCC unroll 6
    for (int j = 0; j < columns; ++j) {
      const Real right = product.right(k, j);
#pragma omp simd
      for (int i = 0; i < rows; ++i) tile[j].add(i, left[i], right);
    }
  }
#pragma GCC unroll 6
  for (int j = 0; j < columns; ++j) {
#pragma omp simd
    for (int i = 0; i < rows; ++i)
      tile[j].join(i, product.sign, product.sums.data, product.errors, i + j * product.sums.leading);
  }
}

// Takes tiles of this many columns from `column` on, and returns the first column that is left.
template <bool is_precise, int rows, int columns, class Real>
int64_t add_tiles(const Product<Real>& strip, int64_t column) {
  for (; column + columns <= strip.sums.columns; column += columns)
    add_tile<is_precise, rows, columns>(strip.part(0, column, rows, columns));
  return column;
}

// Takes strips of this many rows from `row` on, and returns the first row that is left.
template <bool is_precise, int rows, class Real>
int64_t add_strips(const Product<Real>& product, int64_t row) {
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): written before use
  alignas(64) std::array<Real, rows * most_terms> packed;
  for (; row + rows <= product.sums.rows; row += rows) {
    Product<Real> strip = product.part(row, 0, rows, product.sums.columns);
    if (strip.sums.columns > 8) {
      for (int64_t k = 0; k < strip.left.columns; ++k) {
#pragma omp simd
        for (int i = 0; i < rows; ++i) packed[k * rows + i] = strip.left(i, k);
      }
      strip.left = {packed.data(), rows, strip.left.columns};
    }
    // As many sums side by side as there are registers for, since each addition must wait for the one before.
    int64_t column = 0;
    if constexpr (!is_precise) {
      if (has_wide_registers()) column = add_tiles<false, rows, 6>(strip, column);
      column = add_tiles<false, rows, 3>(strip, column);
    }
    add_tiles<is_precise, rows, 1>(strip, column);
  }
  return row;
}

bool makes_dots(Block<const double> left) { return left.rows == 1 && left.leading == 1; }

// Takes the terms in whole groups of lanes, and returns how many that is.
int64_t add_dots_precisely(const Product<double>& product) {
  constexpr int lanes = 16;
  const int64_t terms = product.left.columns / lanes * lanes;
  for (int64_t j = 0; j < product.sums.columns && terms > 0; ++j) {
    Sums<double, true, lanes> dot;
    const double* right = product.right.column(j);
    for (int64_t k = 0; k < terms; k += lanes) {
#pragma omp simd
      for (int i = 0; i < lanes; ++i) dot.add(i, product.left.data[k + i], right[k + i]);
    }
#pragma GCC unroll 4
    for (int half = lanes / 2; half > 0; half /= 2) {
      for (int i = 0; i < half; ++i) dot.join(half + i, 1, dot.sums.data(), dot.errors.data(), i);
    }
    dot.join(0, product.sign, product.sums.data, product.errors, j * product.sums.leading);
  }
  return terms;
}

template <bool is_precise, class Real>
KSWEEP_VECTORISED void add_in_pieces(const Product<Real>& whole) {
  const int64_t rows = whole.sums.rows;
  const int64_t terms = whole.left.columns;
  int64_t first_term = 0;
  if constexpr (is_precise) {
    if (makes_dots(whole.left)) first_term = add_dots_precisely(whole);
  }
  for (int64_t k = first_term; k < terms; k += most_terms) {
    for (int64_t j = 0; j < whole.sums.columns; j += most_columns) {
      Product<Real> piece = whole.part(0, j, rows, std::min(most_columns, whole.sums.columns - j));
      piece.left = piece.left.part(0, k, rows, std::min(most_terms, terms - k));
      piece.right = piece.right.part(k, 0, piece.left.columns, piece.sums.columns);
      int64_t row = add_strips<is_precise, 128 / sizeof(Real)>(piece, 0);
      row = add_strips<is_precise, 4>(piece, row);
      add_strips<is_precise, 1>(piece, row);
    }
  }
}

}  // namespace

void add_product(Block<const double> left, Block<const double> right, Block<double> sums, double sign) {
  const bool is_outer = left.columns == 1 && sums.rows >= 64;
  if (!is_outer && !makes_dots(left)) return add_in_pieces<false, double>({left, right, sums, nullptr, sign});
  for (int64_t j = 0; j < sums.columns; ++j) {
    if (is_outer) {
      add_multiple(sums.rows, sign * right(0, j), left.data, sums.column(j));
    } else {
      sums(0, j) += sign * sum_of_products(left.columns, left.data, right.column(j));
    }
  }
}

void add_product(Block<const float> left, Block<const float> right, Block<float> sums, float sign) {
  add_in_pieces<false, float>({left, right, sums, nullptr, sign});
}

void add_product_precisely(Block<const double> left, Block<const double> right, Block<double> sums, double* errors,
                           double sign) {
  add_in_pieces<true, double>({left, right, sums, errors, sign});
}

}  // namespace ksweep

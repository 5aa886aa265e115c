#include "families/lapack/systems/factors.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace ksweep::lapack {
namespace {

std::vector<int64_t> zeros_on_diagonal(const Matrix& matrix) {
  std::vector<int64_t> zeros;
  const Matrix diagonal = matrix.band(0);
  for (int64_t i = 0; i < diagonal.rows(); ++i) {
    if (diagonal[i] == 0.0) zeros.push_back(i + 1);
  }
  return zeros;
}

void exchange_rows(Scalar* column, const std::vector<int64_t>& pivots, int64_t first_step) {
  for (int64_t k = first_step; k < std::ssize(pivots); ++k) std::swap(column[k], column[pivots[k] - 1]);
}

// The interchanges and eliminations of a band's LU, which together are P L, or the inverse of that. As a matrix that
// has no band, but step by step it takes only as long as one.
LinearMap band_eliminations(const Matrix& stored, const std::vector<int64_t>& pivots, bool is_inverse) {
  std::vector<Matrix> multipliers;  // by diagonal
  for (int64_t depth = 1; depth <= stored.band_shape().below; ++depth) multipliers.push_back(stored.band(depth));
  const int64_t rows = stored.rows();
  return {rows, rows, [=, multipliers = std::move(multipliers)](WideVector x, bool is_adjoint) {
            const bool goes_down = is_adjoint != is_inverse;
            for (int64_t step = 0; step < std::ssize(pivots); ++step) {
              const int64_t j = goes_down ? step : std::ssize(pivots) - 1 - step;
              if (goes_down) std::swap(x[j], x[pivots[j] - 1]);
              for (int64_t i = j + 1; i < std::min(rows, j + 1 + std::ssize(multipliers)); ++i) {
                const Wide multiplier = is_inverse ? -multipliers[i - j - 1][j] : multipliers[i - j - 1][j];
                is_adjoint ? x[j] += conj(multiplier) * x[i] : x[i] += multiplier * x[j];
              }
              if (!goes_down) std::swap(x[j], x[pivots[j] - 1]);
            }
            return x;
          }};
}

LinearMap inverse_of_upper(const Matrix& triangle) { return adjoint(inverse_of_lower(triangle.adjoint())); }

LinearMap mirror_image(const LinearMap& map, bool conjugates) { return conjugates ? adjoint(map) : transpose(map); }

LinearMap mirrored_bands(const Matrix& main, const Matrix& below, bool conjugates) {
  return bands(below, main, conjugates ? below.adjoint().transposed() : below);
}

// Sets all but `stored` and `beside`.
SeparateFactors read_blocks(const std::vector<int64_t>& pivots, IndefiniteForm form, int64_t columns) {
  const int64_t n = std::ssize(pivots);
  const auto place = [&](int64_t index) { return form.is_upper ? n - 1 - index : index; };
  SeparateFactors parts{{}, Matrix(n, 1), {}, {}};
  const auto add_row = [&](int64_t row, int64_t pivot) {
    const int64_t other = place(std::abs(pivot) - 1);
    if (other < row || other >= n) Judge::fail(fmt::format("ipiv({}) is out of range: got {}", place(row), pivot));
    parts.pivots.push_back(other + 1);
    parts.is_in_pair.push_back(pivot < 0);
  };
  for (int64_t k = 0; k < columns; ++k) {
    const int64_t pivot = pivots[place(k)];
    if (pivot >= 0) {
      add_row(k, pivot);
      continue;
    }
    const int64_t next = k + 1 < columns ? pivots[place(k + 1)] : 0;
    if (form.is_rook ? next >= 0 : next != pivot)
      Judge::fail(
          fmt::format("ipiv({}) is {}, but its neighbour is not{}", place(k), pivot, form.is_rook ? " negative" : ""));
    add_row(k, form.is_rook ? pivot : -place(k) - 1);
    add_row(++k, next);
  }
  return parts;
}

LinearMap inverse_of_blocks(const SeparateFactors& parts, bool is_hermitian) {
  const int64_t n = parts.stored.rows();
  Matrix main(n, 1);
  Matrix below(std::max<int64_t>(0, n - 1), 1);
  for (int64_t k = 0; k < n; ++k) {
    const Wide first = parts.stored(k, k);
    if (!parts.is_in_pair[k]) {
      main[k] = Scalar(Wide(1) / first);
      continue;
    }
    const Wide second = parts.stored(k + 1, k + 1);
    const Wide beside = parts.beside[k];
    const Wide determinant = first * second - beside * (is_hermitian ? conj(beside) : beside);
    below[k] = Scalar(-beside / determinant);
    main[k] = Scalar(second / determinant);
    main[++k] = Scalar(first / determinant);
  }
  return mirrored_bands(main, below, is_hermitian);
}

Matrix absolute(const Matrix& matrix) {
  return matrix.with_changed_elements([](std::span<Scalar> values) {
    for (Scalar& value : values)
      value = value.imag() == 0 ? std::abs(value.real()) : static_cast<double>(magnitude(value));
  });
}

// No element is negative, so one product gives the sums of the columns.
long double absolute_norm(const Matrix& unit, const Matrix& main, const Matrix& beside) {
  const LinearMap l = absolute(unit);
  const LinearMap product = l * mirrored_bands(absolute(main), absolute(beside), false) * adjoint(l);
  long double largest = 0;
  for (const Wide& sum : product.apply(WideVector(main.rows(), 1), false)) largest = std::max(largest, sum.real());
  return largest;
}

}  // namespace

void require_later_rows(const std::vector<int64_t>& pivots, int64_t rows, std::string_view name) {
  for (int64_t j = 0; j < std::ssize(pivots); ++j) {
    if (pivots[j] <= j || pivots[j] > rows)
      Judge::fail(fmt::format("{}({}): got {}, expected {} to {}", name, j, pivots[j], j + 1, rows));
  }
}

Factors lu_factors(const Matrix& stored, const std::vector<int64_t>& pivots) {
  require_later_rows(pivots, stored.rows());
  const int64_t steps = stored.diagonal_length();
  const LinearMap p = interchanges(stored.rows(), pivots);
  const Matrix l = stored.corner(stored.rows(), steps).unit_lower();
  Factors factors{pivots.empty() ? "L U" : "P L U", p * l * stored.corner(steps, stored.columns()).upper()};
  if (stored.rows() == stored.columns()) factors.inverse = inverse_of_upper(stored) * inverse_of_lower(l) * adjoint(p);
  factors.zeros = zeros_on_diagonal(stored);
  return factors;
}

Factors band_lu_factors(const Matrix& stored, const std::vector<int64_t>& pivots) {
  require_later_rows(pivots, stored.rows());
  const bool is_narrow = !pivots.empty() && Matrix::is_made_as_view(stored.rows(), stored.columns()) &&
                         16 * stored.band_shape().below < stored.rows();
  if (!is_narrow) {
    return lu_factors(
        stored.with_changed_columns([&](int64_t j, Scalar* column) { exchange_rows(column, pivots, j + 1); }), pivots);
  }
  Factors factors{"P L U", band_eliminations(stored, pivots, false) * stored.upper()};
  if (stored.rows() == stored.columns())
    factors.inverse = inverse_of_upper(stored) * band_eliminations(stored, pivots, true);
  factors.zeros = zeros_on_diagonal(stored);
  return factors;
}

Factors triangular_factors(const Matrix& triangle, bool is_upper) {
  return {"A", triangle, is_upper ? inverse_of_upper(triangle) : inverse_of_lower(triangle),
          zeros_on_diagonal(triangle)};
}

Factors cholesky_factors(const Matrix& stored) {
  const LinearMap l = stored.lower();
  const LinearMap inverse = inverse_of_lower(stored);
  return {"L L^H", l * adjoint(l), adjoint(inverse) * inverse, zeros_on_diagonal(stored)};
}

Factors tridiagonal_cholesky_factors(const Matrix& stored) {
  const int64_t n = stored.rows();
  return indefinite_factors({stored, Matrix(n, 1), {}, std::vector<bool>(n)}, {.is_hermitian = true});
}

// T is on the two main diagonals. Below them, L is stored one column to the left.
Factors aasen_factors(const Matrix& stored, const std::vector<int64_t>& pivots, bool is_hermitian) {
  const int64_t n = stored.rows();
  require_later_rows(pivots, n);
  Matrix shifted(n, n);
  if (n > 1) shifted.set_block(0, 1, stored.corner(n, n - 1));
  const LinearMap l = interchanges(n, pivots) * shifted.unit_lower();
  const LinearMap t = mirrored_bands(stored.band(0), stored.band(1), is_hermitian);
  return {is_hermitian ? "L T L^H" : "L T L^T", l * t * mirror_image(l, is_hermitian)};
}

SeparateFactors separate(const Matrix& stored, const std::vector<int64_t>& pivots, IndefiniteForm form,
                         int64_t columns) {
  SeparateFactors parts = read_blocks(pivots, form, columns);
  bool starts_pair = false;
  parts.stored = (form.is_upper ? stored.flipped() : stored).with_changed_columns([&](int64_t j, Scalar* column) {
    starts_pair = j < columns && parts.is_in_pair[j] && !starts_pair;
    if (starts_pair) std::swap(parts.beside[j], column[j + 1]);
    exchange_rows(column, parts.pivots, j + (starts_pair ? 2 : 1));
  });
  return parts;
}

SeparateFactors already_separate(const Matrix& stored, const Matrix& beside, const std::vector<int64_t>& pivots,
                                 IndefiniteForm form) {
  SeparateFactors parts = read_blocks(pivots, form, stored.rows());
  parts.stored = form.is_upper ? stored.flipped() : stored;
  const Matrix in_order = form.is_upper ? beside.flipped() : beside;
  for (int64_t k = 0; k < stored.rows(); ++k) {
    if (!parts.is_in_pair[k]) continue;
    parts.beside[k] = in_order[k];
    ++k;
  }
  return parts;
}

Factors indefinite_factors(const SeparateFactors& parts, IndefiniteForm form) {
  const int64_t n = parts.stored.rows();
  const int64_t done = std::ssize(parts.is_in_pair);
  const auto clear_rest = [&](int64_t j, Scalar* column) { std::fill_n(column, j < done ? 0 : n, 0); };
  Matrix unit = (done < n ? parts.stored.with_changed_columns(clear_rest) : parts.stored).unit_lower();
  Matrix main(n, 1);
  main.set_block(0, 0, parts.stored.corner(done, done).band(0));
  const Matrix beside = parts.beside.corner(std::max<int64_t>(0, n - 1), 1);
  const LinearMap d = mirrored_bands(main, beside, form.is_hermitian) +
                      padded(parts.stored.block(done, done, n - done, n - done), n, n, done);
  const auto in_order = [&](const LinearMap& map) { return form.is_upper ? flipped(map) : map; };
  const LinearMap p = interchanges(n, parts.pivots);
  const LinearMap l = p * unit;
  Factors factors{form.is_hermitian ? "L D L^H" : "L D L^T", in_order(l * d * mirror_image(l, form.is_hermitian))};
  for (int64_t k = 0; k < done; ++k) {
    if (!parts.is_in_pair[k] && main[k] == 0.0) factors.zeros.push_back(form.is_upper ? n - k : k + 1);
  }
  factors.absolute_norm = absolute_norm(unit, main, beside);
  if (done < n) return factors;
  const LinearMap inverse = inverse_of_lower(std::move(unit)) * adjoint(p);
  factors.inverse =
      in_order(mirror_image(inverse, form.is_hermitian) * inverse_of_blocks(parts, form.is_hermitian) * inverse);
  return factors;
}

double error_growth(const Factors& factors, const Matrix& matrix) {
  const auto order = static_cast<double>(matrix.columns());
  return factors.absolute_norm == 0
             ? order
             : std::clamp(static_cast<double>(factors.absolute_norm / norm(matrix)), order, 36 * order);
}

int64_t check_product(Judge& judge, const Factors& factors, const Matrix& matrix, bool is_complete) {
  judge.small(fmt::format("{} - A", factors.formula), factors.product - matrix,
              std::llround(error_growth(factors, matrix)), judge.scale(matrix));
  const auto bad_column = judge.facts().bad_column;
  // LU takes the columns in their order, and must name the first zero.
  if (factors.formula.ends_with("L U")) {
    const int64_t first = factors.zeros.empty() ? 0 : factors.zeros[0];
    return bad_column && (first == 0 || first > *bad_column) ? *bad_column + 1 : first;
  }
  judge.require(!factors.zeros.empty() || !bad_column || !is_complete, "A has a column of zeros, but D has no zero");
  const int64_t info = judge.integer("info");
  return factors.zeros.empty() ? 0 : std::ranges::count(factors.zeros, info) > 0 ? info : factors.zeros[0];
}

// Any of equal candidates may be the pivot. Complex ones are usually compared by |re| + |im|, which allows sqrt(2).
void check_multipliers(const Judge& judge, const Matrix& stored) {
  const double largest = judge.type().is_complex() ? 1.5 : 1 + 8 * judge.type().unit_roundoff();
  if (stored.view() != nullptr && largest_magnitude(stored.unit_lower()) <= largest) return;
  for (int64_t j = 0; j < stored.diagonal_length(); ++j) {
    for (int64_t i = j + 1; i < stored.rows(); ++i) {
      if (std::norm(stored(i, j)) > largest * largest)
        Judge::fail(fmt::format("pivot {} is not the largest: |L({},{})| is {:.3g}", j, i, j, std::abs(stored(i, j))));
    }
  }
}

void require_positive_diagonal(std::string_view name, const Matrix& matrix) {
  const Matrix diagonal = matrix.band(0);
  for (int64_t i = 0; i < diagonal.rows(); ++i) {
    if (!(diagonal[i].real() > 0)) Judge::fail(fmt::format("{0}({1},{1}) is not positive", name, i));
  }
}

std::vector<int64_t> read_permutation(const Judge& judge, std::string_view name) {
  auto sources = judge.integers(name);
  std::vector<bool> is_taken(sources.size());
  for (size_t i = 0; i < sources.size(); ++i) {
    const int64_t source = sources[i];
    if (source < 1 || source > std::ssize(sources) || is_taken[source - 1])
      Judge::fail(fmt::format("{0} is no permutation: {0}({1}) is {2}", name, i, source));
    is_taken[source - 1] = true;
  }
  return sources;
}

}  // namespace ksweep::lapack

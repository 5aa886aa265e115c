// The matrices and the factors that routines for linear systems are given.
#include <algorithm>
#include <cmath>

#include "families/lapack/inputs/dense.hpp"
#include "families/lapack/inputs/structured.hpp"
#include "families/lapack/systems/method.hpp"

namespace ksweep::lapack {
namespace {

using MethodKind = Method::Kind;

// A band matrix that is being made, with memory only for its band.
class Band {
 public:
  Band(int64_t rows, int64_t columns, const Method& method)
      : shape_{.rows = rows,
               .columns = columns,
               .below = std::min(method.below, rows),
               .above = std::min(method.above, columns)},
        diagonals_(shape_.below + shape_.above + 1, columns) {}

  Scalar& operator()(int64_t row, int64_t column) { return diagonals_(row - column + shape_.above, column); }
  int64_t first_in(int64_t column) const { return std::max<int64_t>(0, column - shape_.above); }
  int64_t end_in(int64_t column) const { return std::min(shape_.rows, column + shape_.below + 1); }

  Matrix matrix(bool is_complex) {
    return Matrix::by_columns(shape_, is_complex, [&](int64_t j, Scalar* column) {
      for (int64_t i = first_in(j); i < end_in(j); ++i) column[i] = (*this)(i, j);
    });
  }

 private:
  Shape shape_;
  Matrix diagonals_;
};

// Random elements in the band, so small that their 2-norm is below 1/2.
Band band_noise(const Recipe& recipe, int64_t rows, int64_t columns, const Method& method,
                const std::vector<int64_t>& starts) {
  const double size =
      0.2 / std::sqrt(static_cast<double>(std::min(method.below, rows) + std::min(method.above, columns) + 1));
  Band band(rows, columns, method);
  for (int64_t j = 0; j < columns; ++j) {
    for (int64_t i = band.first_in(j); i < band.end_in(j); ++i) {
      if (i != j && starts[i] == starts[j]) band(i, j) = size * recipe.number();
    }
  }
  return band;
}

// A random band matrix may be singular to working precision. This one is noise around large elements that form blocks
// of order 1 or 2, and those of order 2 need an interchange.
Matrix pivoting_band(Recipe& recipe, int64_t rows, int64_t columns, const Method& method) {
  const int64_t steps = std::min(rows, columns);
  const auto starts = recipe.block_starts(std::max(rows, columns));
  Band band = band_noise(recipe, rows, columns, method, starts);
  std::vector<bool> is_paired(steps);
  for (int64_t j = 0; j < steps; ++j) {
    if (is_paired[j]) continue;
    const int64_t farthest = std::min(steps - 1, j + method.below);
    const int64_t i = recipe.rng().one_in(4) ? farthest : recipe.rng().between(j, farthest);
    if (i == j || is_paired[i] || starts[i] != starts[j]) {
      band(j, j) = recipe.phase();
      continue;
    }
    is_paired[i] = true;
    band(i, j) = 1.5 * recipe.phase();
    const bool has_mirror = i - j <= method.above;
    band(j, has_mirror ? i : j) = 1.25 * recipe.phase();
    band(i, i) = has_mirror ? 0.25 * recipe.number() : 1.25 * recipe.phase();
  }
  const Matrix sizes = recipe.magnitudes(steps);
  for (int64_t j = 0; j < columns; ++j) {
    const Scalar factor = (j < steps ? sizes[j] : 1) * recipe.factor();
    for (int64_t i = band.first_in(j); i < band.end_in(j); ++i) band(i, j) *= factor;
  }
  return band.matrix(recipe.type().is_complex());
}

Matrix definite_band(Recipe& recipe, int64_t order, const Method& method) {
  Band band = band_noise(recipe, order, order, method, recipe.block_starts(order));
  const Matrix sizes = recipe.magnitudes(order);
  for (int64_t j = 0; j < order; ++j) {
    band(j, j) = sizes[j] * recipe.scale();
    for (int64_t i = j + 1; i < std::min(order, j + method.below + 1); ++i)
      band(j, i) = conj(band(i, j) *= 1.5 * std::sqrt(sizes[i].real() * sizes[j].real()) * recipe.scale());
  }
  if (order > 0 && recipe.is(MatrixKind::indefinite)) {
    const int64_t k = recipe.facts.bad_column.emplace(recipe.rng().between(0, order - 1));
    const int64_t j = recipe.rng().between(std::max<int64_t>(0, k - method.below), k);
    band(j, k) = band(k, j) = -2 * recipe.scale();
  }
  return band.matrix(recipe.type().is_complex());
}

// With the kinds that symmetric_matrix has for pivoting. Mirroring makes the real ones Hermitian too.
Matrix indefinite_hermitian(Recipe& recipe, int64_t order) {
  if (recipe.is_any({MatrixKind::ties, MatrixKind::low_rank})) {
    Recipe real(recipe.is(MatrixKind::ties) ? MatrixKind::ties : MatrixKind::low_rank, recipe.type().real(),
                recipe.rng());
    return symmetric_matrix(real, order);
  }
  Matrix matrix = hermitian_matrix(recipe, order);
  if (recipe.is(MatrixKind::indefinite)) matrix.set_band(0, Matrix(order, 1));
  return matrix;
}

Matrix system_triangle(const Arguments& call, Recipe& recipe, int64_t order, const Method& method) {
  const Matrix lower =
      call["diag"] == 'U' ? unit_lower_matrix(recipe, order, method.below) : lower_matrix(recipe, order, method.below);
  return method.form.is_upper ? lower.transposed() : lower;
}

Matrix system_matrix(const Arguments& call, Recipe& recipe, const Method& method) {
  const int64_t n = call["N"];
  const int64_t m = call.has("M") ? call["M"] : n;
  switch (method.kind) {
    case MethodKind::lu: return method.is_band ? pivoting_band(recipe, m, n, method) : general_matrix(recipe, m, n);
    case MethodKind::cholesky:
      return method.is_band ? definite_band(recipe, n, method) : positive_definite_matrix(recipe, n);
    case MethodKind::triangle: return system_triangle(call, recipe, n, method);
    default: return method.form.is_hermitian ? indefinite_hermitian(recipe, n) : symmetric_matrix(recipe, n);
  }
}

// A well-conditioned matrix whose rows, columns or both differ widely in size, as equilibration expects.
Matrix badly_scaled(const Arguments& call, const Recipe& recipe, const Method& method) {
  Recipe plain(MatrixKind::well_conditioned, recipe.type(), recipe.rng());
  Matrix matrix = system_matrix(call, plain, method);
  const auto powers = [&](int64_t count, int64_t most) {
    std::vector<double> values(count);
    for (double& value : values) value = std::ldexp(1.0, -static_cast<int>(recipe.rng().between(0, most)));
    return values;
  };
  const int64_t bits = recipe.type().digits / 2 + 4;
  const bool is_general = method.kind == MethodKind::lu;
  const int64_t plain_side = is_general ? recipe.rng().between(0, 2) : 2;
  const auto rows = powers(matrix.rows(), plain_side == 0 ? 0 : bits);
  const auto columns = is_general ? powers(matrix.columns(), plain_side == 1 ? 0 : bits) : rows;
  for (int64_t j = 0; j < matrix.columns(); ++j) {
    for (int64_t i = 0; i < matrix.rows(); ++i) matrix(i, j) *= rows[i] * columns[j];
  }
  return matrix;
}

// The places of the factors get a copy, for the routine that is called first to factor.
void put_system_matrix(const Arguments& call, Inputs& in) {
  const Method method(call);
  // Factors that the caller gives are those of a factorisation that succeeded.
  const bool must_succeed =
      call.has("fact") && call["fact"] == 'F' && in.is_any({MatrixKind::singular, MatrixKind::indefinite});
  Recipe sound(MatrixKind::well_conditioned, in.type(), in.rng());
  Matrix matrix = in.is(MatrixKind::graded) ? badly_scaled(call, in, method)
                                            : system_matrix(call, must_succeed ? sound : in, method);
  // gbtrf and gbsv have room for KL more diagonals, which need not be set.
  if (call.has("fill_in"))
    matrix = Matrix(MatrixView(matrix.rows(), matrix.columns(), not_a_number())).with_lower(matrix, -method.above);
  method.put(in, matrix);
  if (in.has("AF") || in.has("DF")) method.put(in, matrix, "F");
}

// X solves the system to half the digits.
void put_rough_solution(const Arguments& call, Inputs& in) {
  put_system_matrix(call, in);
  const Matrix a = operation(call, Method(call).matrix([&](std::string_view name) { return in.get(name); }));
  Matrix x = random_matrix(unscaled(in), a.rows(), call["nrhs"]);
  Matrix b(x.rows(), x.columns());
  const double error = std::ldexp(1.0, -in.type().digits / 2);
  for (int64_t j = 0; j < x.columns(); ++j) {
    for (int64_t k = 0; k < a.rows(); ++k) {
      for (int64_t i = 0; i < a.rows(); ++i) b(i, j) += a(i, k) * x(k, j);
      x(k, j) *= 1 + error * in.between(-1, 1);
    }
  }
  in.put("B", b);
  in.put("X", x);
}

void put_indefinite_factors(Inputs& in, int64_t n, const Method& method) {
  const IndefiniteForm& form = method.form;
  const auto place = [&](int64_t index) { return form.is_upper ? n - 1 - index : index; };
  const auto pivot = [&](int64_t row) {
    return static_cast<double>(place(in.is_diagonal() ? row : in.rng().between(row, n - 1)) + 1);
  };
  const auto on_diagonal = [&](Scalar value) {
    return form.is_hermitian ? value.real() * in.scale() : value * in.factor();
  };
  Matrix stored = unit_lower_matrix(in, n);
  const Matrix sizes = in.magnitudes(n);
  Matrix pivots(n, 1);
  Matrix beside(n, 1, not_a_number());  // E is read only where there is a block
  for (int64_t k = 0; k < n; ++k) {
    if (k + 1 == n || in.is_diagonal() || sizes[k] == 0.0 || sizes[k + 1] == 0.0 || in.rng().one_in(2)) {
      const Scalar phase = in.phase();
      stored(k, k) = on_diagonal(sizes[k] * (form.is_hermitian ? Scalar(phase.real() < 0 ? -1 : 1) : phase));
      pivots[k] = pivot(k);
      continue;
    }
    for (const int64_t i : {k, k + 1}) stored(i, i) = on_diagonal(0.4 * sizes[k] * in.number());
    beside[k] = sizes[k] * in.phase() * in.factor();
    stored(k + 1, k) = method.keeps_e_apart ? 0 : beside[k];
    pivots[k + 1] = -pivot(k + 1);
    pivots[k] = form.is_rook ? -pivot(k) : pivots[k + 1];
    ++k;
  }
  const auto in_order = [&](const Matrix& matrix) { return form.is_upper ? matrix.flipped() : matrix; };
  in.put("A", in_order(stored));
  in.put("ipiv", in_order(pivots));
  if (in.has("E")) in.put("E", in_order(beside));
}

// T is dominated by its diagonal or by blocks of order 2, so that solving with it needs interchanges.
void put_aasen_factors(Inputs& in, int64_t n, const Method& method) {
  Matrix stored(n, n);
  if (n > 1) stored.set_block(1, 0, unit_lower_matrix(in, n - 1));
  const Matrix sizes = in.magnitudes(n);
  const Scalar factor = method.form.is_hermitian ? in.scale() : in.factor();
  for (int64_t k = 0, paired = -1; k < n; ++k) {
    const bool starts_pair = k != paired && k + 1 < n && !in.is_diagonal() && in.rng().one_in(3);
    if (starts_pair) paired = k + 1;
    stored(k, k) = sizes[k] * factor *
                   (starts_pair || k == paired ? in.between(-0.2, 0.2)
                    : in.phase().real() < 0    ? -1
                                               : 1);
    if (k + 1 == n) break;
    const Scalar coupling = starts_pair ? in.phase() : in.is_diagonal() ? 0 : 0.2 * in.number();
    stored(k + 1, k) = std::sqrt(sizes[k].real() * sizes[k + 1].real()) * factor * coupling;
  }
  Matrix pivots = random_pivots(in, n);
  if (n > 0) pivots[0] = 1;
  in.put("A", method.form.is_upper ? stored.transposed() : stored);
  in.put("ipiv", pivots);
}

void put_cholesky_factors(Inputs& in, int64_t n, const Method& method) {
  Matrix stored = method.is_tridiagonal ? unit_lower_matrix(in, n, 1) : cholesky_factor(in, n, method.below);
  if (method.is_tridiagonal) {
    Matrix main = in.magnitudes(n);
    main.scale(in.scale());
    stored.set_band(0, main);
  }
  method.put(in, method.form.is_upper ? stored.adjoint() : stored);
}

// Random factors, so that no other routine can be to blame.
void put_system_factors(const Arguments& call, Inputs& in) {
  const Method method(call);
  const int64_t n = call["N"];
  switch (method.kind) {
    case MethodKind::triangle: in.put("A", system_triangle(call, in, n, method)); break;
    case MethodKind::cholesky: put_cholesky_factors(in, n, method); break;
    case MethodKind::indefinite: put_indefinite_factors(in, n, method); break;
    case MethodKind::aasen: put_aasen_factors(in, n, method); break;
    case MethodKind::lu: {
      const Matrix stored = random_lu_factors(in, n, method.below, method.above);
      method.put(in, stored);
      if (method.is_tridiagonal) in.put("DU2", stored.band(-2));
      if (in.has("ipiv")) in.put("ipiv", random_pivots(in, n, method.below));
    }
  }
  if (!in.has("anorm")) return;
  std::optional<QuickArithmetic> quick;
  if (Matrix::is_made_as_view(n, n)) quick.emplace();
  const LinearMap a =
      method.factors([&](std::string_view name) { return in.has(name) ? in.view(name) : Matrix(); }).product;
  const bool by_rows = call.has("norm") && call["norm"] == 'I';
  in.put("anorm", Matrix(1, 1, static_cast<double>(norm(by_rows ? adjoint(a) : a))));
}

// syconv turns the storage of sytrf into that of sytrf_rk, or back.
void put_factors_to_convert(const Arguments& call, Inputs& in) {
  Method method(call);
  method.keeps_e_apart = call["way"] == 'R';
  put_indefinite_factors(in, call["N"], method);
}

Matrix system_triangle_for_side(Inputs& in, const lapack::Wanted& wanted) {
  return system_triangle(wanted.call, in, wanted.rows, Method(wanted.call));
}

const Attached<InputSet> system_inputs{{"system", put_system_matrix},
                                       {"rough_solution", put_rough_solution},
                                       {"factors", put_system_factors},
                                       {"factors_to_convert", put_factors_to_convert}};
const Attached<Maker> system_makers{{"solvable_triangle", system_triangle_for_side}};

}  // namespace
}  // namespace ksweep::lapack

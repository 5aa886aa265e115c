#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "families/lapack/algebra/tridiagonal.hpp"
#include "families/lapack/inputs/dense.hpp"

namespace ksweep::lapack {

TEST_CASE("the estimate of a norm is never too large, seldom far off, and exact for one element") {
  RandomStream rng{1};
  const Recipe recipe(MatrixKind::well_conditioned, element_type(KSWEEP_TYPE_C64), rng);
  for (int trial = 0; trial < 300; ++trial) {
    const int64_t rows = rng.between(1, 70);
    const int64_t columns = rng.between(1, 70);
    const Matrix dense = random_matrix(recipe, rows, columns);
    CHECK(norm(LinearMap(dense)) <= norm(dense) * (1 + 1e-15L));
    CHECK(norm(LinearMap(dense)) >= norm(dense) / 3);
    Matrix changed = dense;
    changed(rng.between(0, rows - 1), rng.between(0, columns - 1)) += Scalar(0, 0x1p-30);
    CHECK(static_cast<double>(norm(changed - dense) * 0x1p30) == doctest::Approx(1));
    changed[rng.between(0, rows * columns - 1)] = std::nan("");
    CHECK(std::isnan(norm(changed - dense)));
  }
}

TEST_CASE("Sturm's counts find the eigenvalues of the second difference") {
  constexpr int order = 20;
  const Tridiagonal matrix(Matrix(order, 1, 2), Matrix(order - 1, 1, -1));
  for (int i = 0; i < order; ++i) {
    const double expected = 2 - 2 * std::cos((i + 1) * M_PI / (order + 1));
    CHECK(std::abs(matrix.eigenvalue(i) - expected) < 1e-14);
    CHECK(matrix.is_near(i, expected, 1e-14));
    CHECK(!matrix.is_near(i, expected + 1e-12, 1e-14));
  }
}

TEST_CASE("matrices are of the kinds that they are named for") {
  RandomStream rng{2};
  const auto made = [&](MatrixKind kind, Facts* facts = nullptr) {
    Recipe recipe(kind, element_type(KSWEEP_TYPE_C32), rng);
    Matrix matrix = hermitian_matrix(recipe, 12);
    if (facts != nullptr) *facts = recipe.facts;
    return matrix;
  };
  const auto count = [](const Matrix& matrix, bool (*holds)(Scalar)) {
    return std::ranges::count_if(matrix.values(), holds);
  };
  const auto is_zero = [](Scalar value) { return value == 0.0; };
  CHECK(count(made(MatrixKind::well_conditioned), is_zero) == 0);
  CHECK(count(made(MatrixKind::diagonal), is_zero) == 132);
  CHECK(count(made(MatrixKind::block_diagonal), is_zero) >= 22);
  CHECK(count(made(MatrixKind::real), [](Scalar value) { return value.imag() != 0; }) == 0);
  CHECK(count(made(MatrixKind::imaginary), [](Scalar value) { return value.real() != 0; }) == 0);
  CHECK(count(made(MatrixKind::subnormal), [](Scalar value) { return std::abs(value) >= 0x1p-126; }) == 0);
  CHECK(norm(made(MatrixKind::huge)) > 1e32);
  Facts facts;
  const Matrix singular = made(MatrixKind::singular, &facts);
  CHECK(column_norm(singular, facts.bad_column.value()) == 0);
}

}  // namespace ksweep::lapack

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "families/lapack/algebra/tridiagonal.hpp"
#include "families/lapack/inputs/dense.hpp"
#include "families/lapack/inputs/rotations.hpp"
#include "families/lapack/inputs/structured.hpp"
#include "families/lapack/systems/factors.hpp"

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

namespace {

// An operand of random elements, with the memory that it lies in.
struct RandomOperand {
  RandomOperand(const ElementType& type, const Shape& shape, RandomStream& rng)
      : memory(shape.count() * type.parts + 1),
        elements{"A", &type, shape, reinterpret_cast<std::byte*>(memory.data())} {
    const Recipe recipe(MatrixKind::well_conditioned, type, rng);
    elements.transform([&](int64_t, int64_t, Scalar) { return recipe.number(); });
  }

  std::vector<double> memory;
  Elements elements;
};

const ElementType& type_for(int64_t trial) {
  return element_type(std::array{KSWEEP_TYPE_F32, KSWEEP_TYPE_F64, KSWEEP_TYPE_C32, KSWEEP_TYPE_C64}.at(trial % 4));
}

Shape random_shape(RandomStream& rng) {
  Shape shape{.rows = rng.between(40, 60), .columns = rng.one_in(40) ? 1100 : rng.between(40, 60)};
  if (rng.one_in(2)) std::swap(shape.rows, shape.columns);
  if (rng.one_in(4)) {
    shape.below = rng.between(0, 9);
    shape.above = rng.between(0, 9);
  }
  if (shape.is_full() && rng.one_in(2)) {
    shape.rows = shape.columns = std::min(shape.rows, shape.columns);
    (rng.one_in(2) ? shape.below : shape.above) = 0;
    shape.symmetry = static_cast<Symmetry>(rng.below(3));
    shape.unit_diagonal = shape.symmetry == Symmetry::none && rng.one_in(2);
  }
  return shape;
}

Matrix rearranged(const Matrix& matrix, RandomStream rng) {
  const int64_t cut = rng.between(0, 3);
  switch (rng.below(10)) {
    case 0: return matrix.transposed();
    case 1: return matrix.adjoint();
    case 2: return matrix.flipped();
    case 3: return matrix.block(cut, 3 - cut, matrix.rows() - 4, matrix.columns() - 3);
    case 4: return matrix.lower();
    case 5: return matrix.upper();
    case 6: return matrix.unit_lower(cut);
    case 7: return matrix.with_lower(matrix.flipped(), cut - 1);
    case 8:
      return matrix.rows() * matrix.columns() < 128 * 128
                 ? matrix
                 : matrix.with_changed_columns([](int64_t j, Scalar* column) { column[j % 20] *= 2; });
    default: return matrix.corner(matrix.diagonal_length(), matrix.diagonal_length()).mirrored(cut < 2);
  }
}

template <class Compute>
auto quickly(const Compute& compute) {
  QuickArithmetic quick;
  return compute();
}

// Only its own products are quick, so that they can be compared with those in long double.
LinearMap quick_map(const LinearMap& map) {
  return {map.rows(), map.columns(), [map](const WideVector& vector, bool is_adjoint) {
            return quickly([&] { return map.apply(vector, is_adjoint); });
          }};
}

}  // namespace

TEST_CASE("a view has the elements, norms and products of the matrix that it stands for") {
  RandomStream rng{3};
  for (int trial = 0; trial < 200; ++trial) {
    const RandomOperand operand(type_for(trial), random_shape(rng), rng);
    Matrix viewed = Matrix::viewing(operand.elements);
    Matrix dense = Matrix::of(operand.elements);
    for (uint64_t steps = rng.below(5); steps > 0; --steps) {
      const RandomStream choices{rng.next()};
      viewed = rearranged(viewed, choices);
      dense = rearranged(dense, choices);
    }
    INFO(trial);
    REQUIRE(viewed.view() != nullptr);
    const long double rounding = 1e-13L * norm(dense);
    CHECK(std::abs(quickly([&] { return norm(viewed); }) - norm(dense)) <= rounding);
    CHECK(std::abs(quickly([&] { return largest_magnitude(viewed); }) - largest_magnitude(dense)) <= rounding);
    CHECK(norm(quick_map(viewed) - dense) <= rounding);
    CHECK(norm(adjoint(quick_map(viewed) - dense)) <= 100 * rounding);
    CHECK(viewed.band(2).values() == dense.band(2).values());
    CHECK(std::as_const(viewed)(3, 5) == dense(3, 5));
    const RandomOperand target(type_for(trial), {.rows = dense.rows(), .columns = dense.columns(), .below = 7}, rng);
    viewed.store(target.elements);
    CHECK(Matrix::of(target.elements).values() == dense.with_lower(Matrix(dense.rows(), dense.columns()), 8).values());
    CHECK(viewed.values() == dense.values());
  }
}

TEST_CASE("a large band stays a band when it is changed, and its factors are those of the whole matrix") {
  RandomStream rng{8};
  for (int trial = 0; trial < 4; ++trial) {
    constexpr int64_t order = 150;
    Recipe recipe(MatrixKind::well_conditioned, type_for(trial), rng);
    Matrix viewed = random_lu_factors(recipe, order, 3, 2);
    Matrix dense = viewed;
    dense.values();
    for (Matrix* matrix : {&viewed, &dense}) {
      matrix->set_band(trial - 2, Matrix(order - std::abs(trial - 2), 1, trial == 2 ? 2 : 0.125));
      matrix->scale(0.5);
      *matrix = matrix->lower(-4);
    }
    REQUIRE((viewed.band_shape().below == 3 && viewed.band_shape().above == 4 && dense.view() == nullptr));
    CHECK(std::as_const(viewed).values() == dense.values());
    CHECK(frobenius_norm(viewed) == frobenius_norm(dense));

    std::vector<int64_t> pivots;
    for (int64_t j = 0; j < order; ++j) pivots.push_back(rng.between(j + 1, std::min(order, j + 4)));
    const Factors quick = band_lu_factors(viewed, pivots);
    const Factors whole = band_lu_factors(dense, pivots);
    const LinearMap inverse = quick_map(quick.inverse.value());
    CHECK(norm(quick.product - whole.product) < 1e-15);
    CHECK(norm(adjoint(quick.product - whole.product)) < 1e-15);
    CHECK(norm(inverse * whole.product - identity(order)) < 1e-13 * norm(inverse));
    CHECK(norm(adjoint(inverse * whole.product) - identity(order)) < 1e-13 * norm(inverse));
  }
}

TEST_CASE("products with a view lose nothing to overflow or underflow") {
  RandomStream rng{4};
  for (const int exponent : {-1060, -700, 0, 700, 1015}) {
    const RandomOperand operand(element_type(KSWEEP_TYPE_C64), {.rows = 40, .columns = 40}, rng);
    operand.elements.transform([&](int64_t, int64_t, Scalar value) { return value * std::ldexp(1.0, exponent); });
    const Matrix viewed = Matrix::viewing(operand.elements);
    const Matrix dense = Matrix::of(operand.elements);
    CHECK(std::abs(quickly([&] { return norm(viewed); }) / norm(dense) - 1) < 1e-14);
    CHECK(norm(quick_map(viewed * viewed) - dense * dense) < 1e-14 * norm(dense) * norm(dense));
  }
}

TEST_CASE("the reflectors of a view are those of its elements") {
  RandomStream rng{5};
  for (int trial = 0; trial < 4; ++trial) {
    const Recipe recipe(MatrixKind::well_conditioned, type_for(trial), rng);
    const Reflectors made = random_reflectors(recipe, 150, 117);
    const Matrix dense = made.columns.unit_lower();
    REQUIRE(dense.view() != nullptr);
    const LinearMap viewed = quick_map(reflectors(dense, made.tau));
    CHECK(norm(viewed - reflectors(dense, made.tau)) < 1e-13);
    CHECK(norm(adjoint(viewed) * viewed - identity(150)) < 1e-13);
  }
}

TEST_CASE("a large matrix is rotated to the same bits as its single columns") {
  RandomStream rng{6};
  for (int trial = 0; trial < 2; ++trial) {
    const Recipe recipe(MatrixKind::well_conditioned, type_for(1 + 2 * trial), rng);
    const Rotations inner(recipe, 131, {});
    const Rotations outer(recipe, 140, {});
    const Matrix start = random_matrix(recipe, 131, 140);
    const auto by_single_columns = [](const Rotations& rotations, const Matrix& matrix) {
      Matrix result(matrix.rows(), matrix.columns());
      for (int64_t j = 0; j < matrix.columns(); ++j)
        result.set_block(0, j, rotations.times(matrix.block(0, j, matrix.rows(), 1)));
      return result;
    };
    const Matrix half = by_single_columns(inner, start);
    CHECK(inner.times(start).values() == half.values());
    CHECK(outer.times_mirrored(inner, start, true).values() == by_single_columns(outer, half.adjoint()).values());
  }
}

TEST_CASE("one element of a residual is measured at every size and place") {
  RandomStream rng{7};
  for (const int64_t order : {5, 22, 23, 64, 129, 300, 1030, 1500}) {
    for (int trial = order < 1000 ? 0 : 1; trial < (order < 1000 ? 8 : 2); ++trial) {
      const RandomOperand operand(type_for(trial), {.rows = order, .columns = order}, rng);
      std::vector<double> memory = operand.memory;
      Elements changed = operand.elements;
      changed.data = reinterpret_cast<std::byte*>(memory.data());
      const Matrix right = Matrix::viewing(operand.elements);
      // The smallest of the limits.
      const long double bound = 20 * order * changed.type->unit_roundoff() * quickly([&] { return norm(right); });
      const int64_t at = trial == 0 ? 0 : trial < 3 ? order * order - 1 : rng.between(0, order * order - 1);
      changed.set(at, changed.get(at) + static_cast<double>(1.05 * bound));
      const long double found = quickly([&] { return norm(Matrix::viewing(changed) - right); });
      CHECK_MESSAGE((found > bound && found < 1.1 * bound), order, " ", trial);
    }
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

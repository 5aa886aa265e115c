// Norms, scalings, products and rotations.
#include <algorithm>
#include <cmath>

#include "families/lapack/attachments.hpp"
#include "families/lapack/inputs/dense.hpp"
#include "families/lapack/systems/method.hpp"

namespace ksweep::lapack {
namespace {

// `length` numbers were added up to give it.
void require_value(Judge& judge, std::string_view name, Wide expected, int64_t length = 1) {
  judge.near(name, 0, judge.output(name)[0], expected,
             judge.limit(static_cast<double>(length), judge.scale(magnitude(expected), 1)));
}

// The elements of the kind `graded` are spread over the whole range of exponents.
Matrix uneven_matrix(Inputs& in, const Wanted& wanted) {
  Matrix matrix = random_matrix(in, wanted.rows, wanted.columns);
  if (in.is(MatrixKind::zero)) return {wanted.rows, wanted.columns};
  if (!in.is(MatrixKind::graded)) return matrix;
  for (Scalar& value : matrix.values()) {
    value *= std::ldexp(1.0, static_cast<int>(in.rng().between(in.type().min_exponent, in.type().max_exponent - 16)));
  }
  return matrix;
}

Matrix uneven_hermitian(Inputs& in, const Wanted& wanted) {
  Matrix matrix = uneven_matrix(in, wanted);
  Matrix main = matrix.band(0);
  for (Scalar& value : main.values()) value.imag(0);
  matrix.set_band(0, main);
  return matrix;
}

void check_matrix_norm(const Arguments& call, Judge& judge) {
  const Matrix a = judge.input("A");
  const int64_t length = std::max(a.rows(), a.columns());
  switch (call["norm"]) {
    case 'M': return require_value(judge, "result", largest_magnitude(a));
    case 'I': return require_value(judge, "result", norm(a.transposed()), length);
    case 'F':
    case 'E': return require_value(judge, "result", frobenius_norm(a), length);
    default: return require_value(judge, "result", norm(a), length);
  }
}

// Half the sums start from nothing.
void put_sum_of_squares(const Arguments& /*call*/, Inputs& in) {
  const bool is_new = in.rng().one_in(2);
  const bool is_empty_by_scale = in.rng().one_in(2);
  in.put("scale", Matrix(1, 1, is_new ? (is_empty_by_scale ? 0 : 1) : in.between(0.5, 1) * in.scale()));
  in.put("sumsq", Matrix(1, 1, is_new ? (is_empty_by_scale ? 1 : 0) : in.between(1, 4)));
}

void check_sum_of_squares(const Arguments& call, Judge& judge) {
  const auto root = [](const Matrix& scale, const Matrix& sum) {
    return scale[0].real() * std::sqrt(static_cast<long double>(sum[0].real()));
  };
  const long double expected =
      std::hypot(root(judge.input("scale"), judge.input("sumsq")), frobenius_norm(judge.input("x")));
  judge.require(judge.output("sumsq")[0].real() >= 0, "sumsq is negative");
  judge.small("scale sqrt(sumsq) - the 2-norm", std::abs(root(judge.output("scale"), judge.output("sumsq")) - expected),
              static_cast<double>(call["N"]), judge.scale(expected, 1));
}

void check_hypotenuse(const Arguments& /*call*/, Judge& judge) {
  long double squares = 0;
  for (const char* name : {"x", "y", "z"}) squares += judge.has(name) ? std::norm(Wide(judge.input(name)[0])) : 0;
  require_value(judge, "result", std::sqrt(squares));
}

// Now and then 0.
Matrix scattered_number(Inputs& in, const Wanted& wanted) {
  return in.rng().one_in(6) ? Matrix(1, 1) : uneven_matrix(in, wanted);
}

void check_plane_rotation(const Arguments& call, Judge& judge) {
  const Wide f = judge.input("f")[0];
  const Wide g = judge.input("g")[0];
  const Wide c = judge.output("cs")[0];
  const Wide s = judge.output("sn")[0];
  const long double length = judge.scale(std::sqrt(std::norm(f) + std::norm(g)), 1);
  judge.small("cs^2 + |sn|^2 - 1", std::abs(std::norm(c) + std::norm(s) - 1), 1, 1);
  judge.small("cs g - conj(sn) f", magnitude(c * g - conj(s) * f), 1, length);
  judge.small("cs f + sn g - r", magnitude(c * f + s * g - Wide(judge.output("r")[0])), 1, length);
  if (call["is_nonnegative"] == 1) judge.require(judge.output("r")[0].real() >= 0, "r is negative");
}

// The ratio of cto to cfrom may overflow or underflow, although the result does not.
void put_scaling(const Arguments& /*call*/, Inputs& in) {
  const double to = in.rng().one_in(2) ? 1 / in.scale() : 1;
  in.put("cfrom", Matrix(1, 1, in.between(0.5, 2) * (in.rng().one_in(4) ? -1 : 1) * in.scale()));
  in.put("cto", Matrix(1, 1, in.is(MatrixKind::zero) ? 0 : in.between(-2, 2) * to));
}

// Whether element (i, j) of the array is one of the matrix.
bool is_scaled(const Arguments& call, int64_t i, int64_t j) {
  const int64_t below = call["below"];
  const int64_t above = call["above"];
  switch (call["form"]) {
    case 'L': return i >= j;
    case 'U': return i <= j;
    case 'H': return i <= j + 1;
    case 'B': return i + j < call["N"];
    case 'Q': return i + j >= above;
    case 'Z': return i >= below && i + j >= below + above && i + j < below + above + call["M"];
    default: return true;
  }
}

void check_scaling(const Arguments& call, Judge& judge) {
  judge.require_info(0);
  const Matrix before = judge.input("A");
  const Matrix after = judge.output("A");
  const long double ratio = static_cast<long double>(judge.input("cto")[0].real()) / judge.input("cfrom")[0].real();
  for (int64_t j = 0; j < before.columns(); ++j) {
    for (int64_t i = 0; i < before.rows(); ++i) {
      const Wide expected = Wide(before(i, j)) * (is_scaled(call, i, j) ? ratio : 1);
      judge.near("A", j * before.rows() + i, after(i, j), expected,
                 judge.limit(1, judge.scale(magnitude(expected), 1)));
    }
  }
}

void check_mixed_product(const Arguments& /*call*/, Judge& judge) {
  const Matrix a = judge.input("A");
  const Matrix b = judge.input("B");
  judge.small("C - A B", judge.output("C") - LinearMap(a) * b, a.columns(), judge.scale(norm(a) * norm(b), a.rows()));
}

void check_rank_k_update(const Arguments& call, Judge& judge) {
  const Matrix a = operation(call, judge.input("A"));
  const long double alpha = call.real("alpha");
  Matrix c = judge.input("C");
  c.scale(call.real("beta"));
  judge.small("C - alpha A A^H - beta C",
              judge.output("C") - diagonal(WideVector(a.rows(), alpha)) * a * adjoint(a) - c, a.columns(),
              judge.scale(std::abs(alpha) * norm(a) * norm(a.transposed()) + norm(c), a.rows()));
}

void check_rank_one_update(const Arguments& call, Judge& judge) {
  const Matrix x = judge.input("x");
  const Matrix a = judge.input("A");
  const Wide alpha = call.scalar("alpha");
  judge.small("A - alpha x x^T - the old A", judge.output("A") - x * diagonal(WideVector{alpha}) * transpose(x) - a, 1,
              judge.scale(magnitude(alpha) * norm(x) * largest_magnitude(x) + norm(a), a.rows()));
}

// As LAPACK counts them: a number is a fraction from 1/2 up times a power of 2, and eps is the unit roundoff.
void check_machine_constant(const Arguments& call, Judge& judge) {
  const ElementType& type = judge.type();
  const auto expected = [&]() -> double {
    switch (call["cmach"]) {
      case 'E': return type.unit_roundoff();
      case 'B': return 2;
      case 'P': return 2 * type.unit_roundoff();
      case 'N': return type.digits;
      case 'R': return 1;
      case 'M': return type.min_exponent + 1;
      case 'L': return type.max_exponent + 1;
      case 'O': return type.largest();
      default: return type.smallest_normal();
    }
  }();
  const double got = judge.output("result")[0].real();
  judge.require(got == expected, "result: got {}, expected {}", got, expected);
}

const Attached<Maker> arithmetic_makers{
    {"uneven", uneven_matrix}, {"uneven_hermitian", uneven_hermitian}, {"scattered", scattered_number}};
const Attached<InputSet> arithmetic_inputs{{"sum_of_squares", put_sum_of_squares}, {"scaling", put_scaling}};
const Attached<Residual> arithmetic_checks{{"matrix_norm", check_matrix_norm, linear_threshold},
                                           {"sum_of_squares", check_sum_of_squares, linear_threshold},
                                           {"hypotenuse", check_hypotenuse, linear_threshold},
                                           {"plane_rotation", check_plane_rotation, linear_threshold},
                                           {"scaling", check_scaling, linear_threshold},
                                           {"mixed_product", check_mixed_product, linear_threshold},
                                           {"rank_k_update", check_rank_k_update, linear_threshold},
                                           {"rank_one_update", check_rank_one_update, linear_threshold},
                                           {"machine_constant", check_machine_constant, std::nullopt}};

}  // namespace
}  // namespace ksweep::lapack

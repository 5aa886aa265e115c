// Routines whose Q is a list of reflectors with a vector tau.
#include <algorithm>
#include <cmath>

#include "families/lapack/inputs/dense.hpp"
#include "families/lapack/inputs/structured.hpp"
#include "families/lapack/orthogonal/stored_reflectors.hpp"
#include "families/lapack/systems/factors.hpp"

namespace ksweep::lapack {
namespace {

// K reflectors in an A of `order` by `width`, or its adjoint.
void put_stored_reflectors(const Arguments& call, Inputs& in) {
  const ReflectorForm form = reflector_form(call);
  const Reflectors made = random_reflectors(unscaled(in), call["order"], call["K"]);
  Matrix columns(call["order"], call["width"], not_a_number());
  columns.set_block(0, 0, made.columns);
  in.put("A", form.from_columns(columns));
  in.put("tau", form.in_order(made.tau));
}

void check_formed_q(const Arguments& call, Judge& judge) {
  judge.require_info(0);
  const ReflectorForm form = reflector_form(call);
  const Matrix got = form.to_columns(judge.output("A"));
  const LinearMap q = unitary_factor(qr_form, form.to_columns(judge.input("A")), form.in_order(judge.input("tau")));
  judge.small("Q - H(1) ... H(k)", got - q * padded(identity(got.columns()), got.rows(), got.columns()), got.rows(), 1);
}

void check_applied_q(const Arguments& call, Judge& judge) {
  judge.require_info(0);
  check_multiplied(call, judge, unitary_factor(reflector_form(call), judge.input("A"), judge.input("tau")),
                   judge.input("C"), judge.output("C"));
}

void put_one_reflector(const Arguments& call, Inputs& in) {
  Reflectors made = random_reflectors(unscaled(in), std::max<int64_t>(1, call["order"]), 1);
  made.columns[0] = 1;
  in.put("V", made.columns);
  in.put("tau", made.tau);
}

void check_one_reflector(const Arguments& call, Judge& judge) {
  if (call["order"] > 0)
    check_multiplied(call, judge, reflectors(judge.input("V"), judge.input("tau")), judge.input("C"),
                     judge.output("C"));
}

void check_nonnegative_qr(const Arguments& /*call*/, Judge& judge) {
  judge.require_info(0);
  const Matrix stored = judge.output("A");
  for (int64_t i = 0; i < stored.diagonal_length(); ++i)
    judge.require(stored(i, i).real() >= 0 && stored(i, i).imag() == 0, "R({0},{0}) is not real and nonnegative", i);
  check_qr(judge, unitary_factor(qr_form, stored, judge.output("tau")), judge.input("A"), stored.upper());
}

// Half the cases fix no column.
Matrix fixed_columns(Inputs& in, const Wanted& wanted) {
  Matrix marks(wanted.rows, 1);
  const bool fixes_some = in.rng().one_in(2);
  for (Scalar& mark : marks.values())
    mark = fixes_some && in.rng().one_in(3) ? static_cast<double>(in.rng().between(-2, 9)) : 0;
  return marks;
}

// Each pivot is the longest of the free columns. Their lengths are updated from step to step, and recomputed only when
// half their digits are lost.
void check_column_pivots(Judge& judge, const Matrix& r, int64_t fixed) {
  const long double slack = 1 + judge.limit(1, 1) / std::sqrt(judge.type().unit_roundoff());
  const long double rounding = judge.limit(static_cast<double>(r.rows()), judge.scale(r));
  for (int64_t j = fixed; j < r.columns(); ++j) {
    long double squares = 0;
    for (int64_t k = std::min(j, r.rows() - 1); k >= fixed; --k) {
      squares += std::norm(Wide(r(k, j)));
      if (std::sqrt(squares) > magnitude(r(k, k)) * slack + rounding)
        Judge::fail(fmt::format("pivot {} is not the longest column: column {} of R is longer", k, j));
    }
  }
}

void check_pivoted_qr(const Arguments& /*call*/, Judge& judge) {
  judge.require_info(0);
  const Matrix a = judge.input("A");
  if (a.is_empty()) return;
  const auto sources = read_permutation(judge, "jpvt");
  const Matrix marks = judge.input("jpvt");
  const int64_t fixed = a.columns() - std::ranges::count(marks.values(), Scalar(0));
  for (int64_t j = 0; j < fixed; ++j)
    judge.require(marks[sources[j] - 1] != 0.0, "jpvt({}) is the free column {}, ahead of a fixed one", j, sources[j]);
  const Matrix stored = judge.output("A");
  check_qr(judge, unitary_factor(qr_form, stored, judge.output("tau")), a * permutation(sources), stored.upper());
  check_column_pivots(judge, stored.upper(), fixed);
}

// Reflector k has a 1 in place k, and then the last columns of row k.
LinearMap rz_reflectors(const Matrix& stored, const Matrix& tau) {
  const int64_t count = stored.rows();
  Matrix columns(stored.columns(), count);
  columns.set_block(count, 0, stored.block(0, count, count, stored.columns() - count).transposed());
  return reflectors(columns.unit_lower(), tau);
}

void check_rz(const Arguments& /*call*/, Judge& judge) {
  judge.require_info(0);
  const Matrix a = judge.input("A");
  const Matrix stored = judge.output("A");
  const LinearMap z = rz_reflectors(stored, judge.output("tau"));
  judge.small("R Z - A", padded(stored.corner(a.rows(), a.rows()), a.rows(), a.columns()) * z - a, a.columns(),
              judge.scale(a));
  judge.orthonormal_columns("Z", z);
}

void put_rz_reflectors(const Arguments& call, Inputs& in) {
  const int64_t count = call["K"];
  const int64_t tail = call["order"] - count;
  const Recipe plain = unscaled(in);
  Matrix stored(count, call["order"], not_a_number());
  Matrix tau(count, 1);
  for (int64_t k = 0; k < count; ++k) {
    double squares = 1;
    for (int64_t j = count; j < count + tail; ++j) {
      const Scalar value = stored(k, j) = plain.number() * plain.factor() / std::sqrt(static_cast<double>(tail));
      squares += value.real() * value.real() + value.imag() * value.imag();
    }
    if (tail > 0) tau[k] = random_tau(plain, squares);  // tzrzf leaves a triangle as it is
  }
  in.put("A", stored);
  in.put("tau", tau);
}

void check_applied_rz(const Arguments& call, Judge& judge) {
  judge.require_info(0);
  check_multiplied(call, judge, rz_reflectors(judge.input("A"), judge.input("tau")), judge.input("C"),
                   judge.output("C"));
}

// ggqrf gives A = Q R and B = Q T Z, and ggrqf gives A = R Q and B = Z T Q.
void check_generalised_qr(const Arguments& call, Judge& judge) {
  judge.require_info(0);
  const bool is_qr = call["storev"] == 'C';
  const ReflectorForm a_form = is_qr ? qr_form : rq_form;
  const ReflectorForm b_form = is_qr ? rq_form : qr_form;
  const Matrix a = judge.input("A");
  const Matrix b = judge.input("B");
  const LinearMap q = unitary_factor(a_form, judge.output("A"), judge.output("taua"));
  const LinearMap z = unitary_factor(b_form, judge.output("B"), judge.output("taub"));
  const LinearMap r = triangular_factor(a_form, judge.output("A"));
  const LinearMap t = triangular_factor(b_form, judge.output("B"));
  const int64_t length = std::max({call["M"], call["N"], call["P"]});
  judge.small(is_qr ? "Q R - A" : "R Q - A", (is_qr ? q * r : r * q) - a, length, judge.scale(a));
  judge.small(is_qr ? "Q T Z - B" : "Z T Q - B", (is_qr ? q * t * z : z * t * q) - b, length, judge.scale(b));
  judge.orthonormal_columns("Q", q);
  judge.orthonormal_columns("Z", z);
}

const Attached<Maker> householder_makers{{"fixed_columns", fixed_columns}};
const Attached<InputSet> householder_inputs{{"stored_reflectors", put_stored_reflectors},
                                            {"one_reflector", put_one_reflector},
                                            {"rz_reflectors", put_rz_reflectors}};
const Attached<Residual> householder_checks{{"formed_q", check_formed_q, linear_threshold},
                                            {"applied_q", check_applied_q, linear_threshold},
                                            {"one_reflector", check_one_reflector, linear_threshold},
                                            {"nonnegative_qr", check_nonnegative_qr, linear_threshold},
                                            {"pivoted_qr", check_pivoted_qr, linear_threshold},
                                            {"rz", check_rz, linear_threshold},
                                            {"applied_rz", check_applied_rz, linear_threshold},
                                            {"generalised_qr", check_generalised_qr, linear_threshold}};

}  // namespace
}  // namespace ksweep::lapack

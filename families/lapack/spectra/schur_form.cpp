#include "families/lapack/spectra/schur_form.hpp"

#include <algorithm>
#include <cmath>

#include "families/lapack/spectra/operands.hpp"

namespace ksweep::lapack::spectra {
namespace {

struct PairBlock {
  static PairBlock at(const Matrix& matrix, int64_t i) {
    return {matrix(i, i), matrix(i, i + 1), matrix(i + 1, i), matrix(i + 1, i + 1)};
  }

  long double size() const { return std::max(magnitude(a) + magnitude(c), magnitude(b) + magnitude(d)); }

  Wide a;
  Wide b;
  Wide c;
  Wide d;
};

PairBlock second_block(const Eigenproblem& form, int64_t at) {
  return form.b ? PairBlock::at(*form.b, at) : PairBlock{1, 0, 0, 1};
}

void check_structure(const Judge& judge, ProblemNames names, const Eigenproblem& form) {
  const Matrix& t = form.a;
  require_zeros_below(judge, names.a, t, judge.type().is_complex() ? 0 : 1);
  if (form.b) require_zeros_below(judge, names.b, *form.b, 0);
  for (int64_t i = 0; i + 1 < t.rows(); ++i) {
    if (t(i + 1, i) == 0.0) continue;
    judge.require(i + 2 == t.rows() || t(i + 2, i + 1) == 0.0, "{} has a block of order 3 at row {}", names.a, i);
    const PairBlock block = PairBlock::at(t, i);
    judge.require(form.b || (block.a == block.d && (block.b * block.c).real() < 0),
                  "the block of {} at row {} is not in standard form", names.a, i);
  }
}

// The least change that makes beta S - alpha P singular, as LAPACK's tests estimate it.
void check_pair_eigenvalue(Judge& judge, const Eigenproblem& form, int64_t at, Wide alpha, Wide beta) {
  const PairBlock s = PairBlock::at(form.a, at);
  const PairBlock p = second_block(form, at);
  const PairBlock m{beta * s.a - alpha * p.a, beta * s.b - alpha * p.b, beta * s.c - alpha * p.c,
                    beta * s.d - alpha * p.d};
  judge.small(fmt::format("the eigenvalues, in the determinant of the block at row {}", at),
              magnitude(m.a * m.d - m.b * m.c), 1,
              m.size() * std::max(magnitude(beta) * form.a_scale, magnitude(alpha) * form.b_scale));
}

}  // namespace

Blocks diagonal_blocks(const Matrix& form) {
  Blocks blocks;
  for (int64_t i = 0; i < form.rows(); ++i) {
    if (i == 0 || form(i, i - 1) == 0.0) blocks.emplace_back();
    blocks.back().push_back(i);
  }
  return blocks;
}

Eigenvalues block_eigenvalues(const Eigenproblem& form) {
  Eigenvalues values{form.a.band(0), form.b ? form.b->band(0) : Matrix(form.order(), 1, 1)};
  for (const auto& rows : diagonal_blocks(form.a)) {
    if (rows.size() == 1) continue;
    // Those of adj(P) S, over det(P). Both are divided by the size of P, to stay in range.
    const PairBlock s = PairBlock::at(form.a, rows[0]);
    const PairBlock p = second_block(form, rows[0]);
    const PairBlock m{p.d * s.a - p.b * s.c, p.d * s.b - p.b * s.d, p.a * s.c, p.a * s.d};
    const Wide root = std::sqrt(Wide(((m.a - m.d) * (m.a - m.d) / 4.0L + m.b * m.c).real()));
    for (const int64_t row : rows) {
      values.alpha[row] = Scalar(((m.a + m.d) / 2.0L + (row == rows[0] ? root : -root)) / p.size());
      values.beta[row] = Scalar(p.a * p.d / p.size());
    }
    if (values.beta[rows[0]].real() < 0) std::swap(values.alpha[rows[0]], values.alpha[rows[1]]);
  }
  return values;
}

Eigenproblem given_problem(const Judge& judge, ProblemNames names) {
  return {judge, judge.input(names.a), names.b.empty() ? std::nullopt : std::optional(judge.input(names.b))};
}

Eigenproblem check_schur_form(Judge& judge, ProblemNames names, const std::optional<Basis>& left,
                              const std::optional<Basis>& right) {
  Eigenproblem form(judge, judge.output(names.a),
                    names.b.empty() ? std::nullopt : std::optional(judge.output(names.b)));
  check_structure(judge, names, form);
  std::vector<Transformed> matrices{{names.a, judge.input(names.a), form.a}};
  if (form.b) matrices.push_back({names.b, judge.input(names.b), *form.b});
  check_equivalent(judge, left, matrices, right);
  return form;
}

void check_block_eigenvalues(Judge& judge, const Eigenproblem& form, const Eigenvalues& values) {
  for (const auto& rows : diagonal_blocks(form.a)) {
    const int64_t at = rows[0];
    if (rows.size() == 1) {
      judge.near(form.b ? "alpha" : "W", at, values.alpha[at], form.a(at, at), judge.limit(1, form.a_scale));
      if (form.b) judge.near("beta", at, values.beta[at], (*form.b)(at, at), judge.limit(1, form.b_scale));
      continue;
    }
    // A pencil's block has no standard form that makes its values complex, so rounding may turn a close pair real.
    const bool is_double = form.b && chordal_distance(form.direction(values, at), form.direction(values, at + 1)) <
                                         distinct_distance(judge, 2);
    judge.require(values.alpha[at].imag() > 0 || is_double,
                  "there is a block of order 2 at row {}, but no conjugate pair", at);
    for (const int64_t row : rows) check_pair_eigenvalue(judge, form, at, values.alpha[row], values.beta[row]);
  }
}

long double distinct_distance(const Judge& judge, int64_t order) {
  return std::sqrt(judge.limit(static_cast<double>(order), 1));
}

}  // namespace ksweep::lapack::spectra

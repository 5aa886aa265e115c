#include <algorithm>
#include <cmath>
#include <numeric>

#include "families/lapack/inputs/arrowhead.hpp"
#include "families/lapack/inputs/bisection.hpp"
#include "families/lapack/inputs/dense.hpp"
#include "families/lapack/inputs/structured.hpp"
#include "families/lapack/job.hpp"
#include "families/lapack/routine.hpp"
#include "families/lapack/spectra/selection.hpp"

namespace ksweep::lapack {
namespace {

// Returns them as they were stored.
Diagonals put_diagonals(Inputs& in, int64_t order, double scale) {
  Diagonals made = eigen_diagonals(in, order);
  made.scale(scale);
  for (Matrix* values : {&made.main, &made.beside}) {
    for (Scalar& value : values->values()) value = in.type().round(value.real());
  }
  in.put("D", made.main);
  in.put("E", made.beside);
  return made;
}

LinearMap tridiagonal_input(const Judge& judge) { return bands(judge.input("E"), judge.input("D"), judge.input("E")); }

Tridiagonal diagonal_block(const Diagonals& diagonals, int64_t begin, int64_t end) {
  return {diagonals.main.block(begin, 0, end - begin, 1), diagonals.beside.block(begin, 0, end - begin - 1, 1)};
}

// The upper form is the lower one flipped. The call leaves the rest of the matrix to its caller, as A - V Wᴴ - W Vᴴ.
void check_partly_tridiagonal(Judge& judge, int64_t steps, bool is_upper) {
  const auto in_order = [&](const Matrix& matrix) { return is_upper ? matrix.flipped() : matrix; };
  const Matrix a = in_order(judge.input("A"));
  const Matrix stored = in_order(judge.output("A"));
  const int64_t n = a.rows();
  const int64_t count = std::max<int64_t>(0, std::min(steps, n - 1));
  const Matrix v = stored.corner(n, count).unit_lower(1);
  const LinearMap q = reflectors(v, in_order(judge.partial_output("tau")).corner(count, 1));
  const Matrix beside = in_order(judge.partial_output("E")).corner(count, 1);
  Matrix main(n, 1);
  for (int64_t i = 0; i < steps; ++i) main[i] = stored(i, i);
  LinearMap t = bands(beside, main, beside);
  if (steps < n) {
    const LinearMap v_rest = v.block(steps, 0, n - steps, steps);
    const LinearMap w_rest = in_order(judge.partial_output("W")).block(steps, 0, n - steps, steps);
    const LinearMap rest =
        stored.block(steps, steps, n - steps, n - steps) - v_rest * adjoint(w_rest) - w_rest * adjoint(v_rest);
    t = t + padded(rest, n, n, steps);
  }
  judge.small("A - Q T Q^H", a - q * t * adjoint(q), n, judge.scale(a));
  judge.orthonormal_columns("Q", q);
}

void latrd(Job& job) {
  const int64_t n = job["N"];
  const int64_t k = job["K"];
  const bool is_upper = job.is_upper();
  job.require(k <= n, "K must not exceed N");
  job.triangle("A", n, Symmetry::hermitian, Access::read_write);
  job.reals("E", n - 1, Access::write);
  job.vector("tau", n - 1, Access::write);
  job.matrix("W", n, k, Access::write);
  job.set_meaning(
      2 * volume(n, n, k), symmetric_threshold, [=](Inputs& in) { in.put("A", hermitian_matrix(in, n)); },
      [=](Judge& judge) { check_partly_tridiagonal(judge, k, is_upper); });
}

void steqr(Job& job) {
  const int64_t n = job["N"];
  const bool has_vectors = !job.is("evect", "none");
  const bool has_basis = job.is("evect", "vectors");
  job.reals("D", n, Access::read_write);
  job.reals("E", n - 1, Access::read_write);
  job.matrix("C", has_vectors ? n : 0, n, has_basis ? Access::read_write : Access::write);
  job.info();
  job.set_meaning(
      30 * volume(n, n, 1) + (has_vectors ? 6 * volume(n, n, n) : 0), symmetric_threshold,
      [=](Inputs& in) {
        put_diagonals(in, n, in.scale());
        if (has_basis) in.put("C", unitary_matrix(in, n, n));
      },
      [=](Judge& judge) {
        judge.require_info(0);
        const Matrix values = judge.output("D");
        judge.sorted("D", values, Judge::Order::ascending);
        const Tridiagonal matrix(judge.input("D"), judge.input("E"));
        for (int64_t i = 0; i < n; ++i) judge.eigenvalue("D", i, values[i], matrix, i);
        if (!has_vectors) return;
        const LinearMap q = has_basis ? LinearMap(judge.input("C")) : identity(n);
        const LinearMap t = q * tridiagonal_input(judge) * adjoint(q);
        const LinearMap z = judge.output("C");
        judge.orthonormal_columns("C", z);
        judge.small("T - C D C^H", t - z * diagonal(values) * adjoint(z), n, judge.scale(t));
      });
}

void check_blocks(const Judge& judge, const Tridiagonal& matrix, double tolerance, bool by_block,
                  const Matrix& values) {
  const Diagonals diagonals{judge.input("D"), judge.input("E")};
  const int64_t n = matrix.order();
  const int64_t count = judge.integer("nsplit");
  judge.require(count >= 1 && count <= n, "nsplit: got {}, expected 1 to {}", count, n);
  const long double roundoff = judge.value_limit(matrix);
  const auto ends = judge.integers("isplit");
  std::vector<Tridiagonal> blocks;
  for (int64_t i = 0, begin = 0; i < count; begin = ends[i++]) {
    const bool splits = i + 1 == count
                            ? ends[i] == n
                            : ends[i] > 0 && ends[i] < n && std::abs(diagonals.beside[ends[i] - 1]) <= roundoff;
    judge.require(ends[i] > begin && splits, "isplit({}) is {}, where the matrix does not split", i, ends[i]);
    blocks.push_back(diagonal_block(diagonals, begin, ends[i]));
  }
  const auto owners = judge.integers("iblock");
  const long double reach = roundoff + tolerance;
  for (int64_t i = 0; i < values.rows(); ++i) {
    judge.require(owners[i] >= 1 && owners[i] <= count, "iblock({}): got {}, expected 1 to {}", i, owners[i], count);
    const Tridiagonal& block = blocks[owners[i] - 1];
    judge.require(block.count_below(values[i].real() - reach) < block.count_below(values[i].real() + reach),
                  "W({}) is not an eigenvalue of block {}", i, owners[i]);
    const auto rank = [&](int64_t at) { return std::pair(by_block ? owners[at] : 0, values[at].real()); };
    judge.require(i == 0 || rank(i - 1) <= rank(i), "W is not sorted at W({})", i);
  }
}

void stebz(Job& job) {
  const int64_t n = job["N"];
  const bool by_block = job.is("eorder", "block");
  spectra::Selection wanted{0, n, job.real("vl"), job.real("vu"), std::max(0.0, job.real("abstol"))};
  if (job.is("erange", "values")) {
    job.require(wanted.above < wanted.up_to, "vl must be below vu");
    wanted.first.reset();
  } else if (job.is("erange", "indices")) {
    job.require(job["il"] >= 1 && job["il"] <= job["iu"] && job["iu"] <= n, "1 <= il <= iu <= N must hold");
    wanted.first = job["il"] - 1;
    wanted.count = job["iu"] - job["il"] + 1;
  }
  job.reals("D", n, Access::read);
  job.reals("E", n - 1, Access::read);
  job.reals("W", n, Access::write);
  for (const char* name : {"nev", "nsplit"}) job.integers(name, 1, Access::write);
  for (const char* name : {"iblock", "isplit"}) job.integers(name, n, Access::write);
  job.info();
  job.set_meaning(
      200 * volume(n, wanted.count, 1), symmetric_threshold, [=](Inputs& in) { put_diagonals(in, n, in.root_scale()); },
      [=](Judge& judge) {
        judge.require_info(0);
        const int64_t count = spectra::found_count(judge, "nev", n);
        if (n == 0) return;
        const Tridiagonal matrix(judge.input("D"), judge.input("E"));
        const Matrix values = judge.output_rows("W", count);
        spectra::check_found_values(judge, "W", {matrix, judge.value_limit(matrix)}, wanted, values);
        check_blocks(judge, matrix, wanted.tolerance, by_block, values);
      });
}

// Some of the eigenvalues, block by block, as stebz would give them.
void put_eigenvalues(Inputs& in, const Diagonals& diagonals, int64_t count) {
  const int64_t n = diagonals.main.rows();
  Matrix values(n, 1, not_a_number());
  Matrix owners(n, 1);
  Matrix ends(n, 1);
  std::vector<bool> is_wanted(n);
  for (int64_t i = 0, left = count; i < n; ++i) {
    is_wanted[i] = in.rng().between(1, n - i) <= left;
    left -= is_wanted[i] ? 1 : 0;
  }
  int64_t taken = 0;
  int64_t seen = 0;
  int64_t number = 0;
  for (const auto& block : bisected_eigenvalues(diagonals, is_wanted, in.type())) {
    for (const double value : block) {
      if (!is_wanted[seen++]) continue;
      values[taken] = value;
      owners[taken++] = static_cast<double>(number + 1);
    }
    ends[number++] = static_cast<double>(seen);
  }
  in.put("W", values);
  in.put("iblock", owners);
  in.put("isplit", ends);
}

void stein(Job& job) {
  const int64_t n = job["N"];
  const int64_t count = job["nev"];
  job.require(count <= n, "nev must not exceed N");
  job.reals("D", n, Access::read);
  job.reals("E", n - 1, Access::read);
  job.reals("W", n, Access::read);
  for (const char* name : {"iblock", "isplit"}) job.integers(name, n, Access::read);
  job.matrix("Z", n, count, Access::write);
  job.integers("ifail", count, Access::write);
  job.info();
  job.set_meaning(
      100 * volume(n, count, 1), symmetric_threshold,
      [=](Inputs& in) { put_eigenvalues(in, put_diagonals(in, n, in.root_scale()), count); },
      [=](Judge& judge) {
        judge.require_info(0);
        for (const int64_t failed : judge.integers("ifail"))
          judge.require(failed == 0, "ifail holds {}, and info 0", failed);
        const LinearMap t = tridiagonal_input(judge);
        const LinearMap z = judge.output("Z");
        judge.small("T Z - Z W", t * z - z * diagonal(judge.input("W").corner(count, 1)), n, judge.scale(t));
        judge.small("I - Z^H Z", identity(count) - adjoint(z) * z, std::max(n, spectra::least_iterated_length), 1);
      });
}

}  // namespace

std::vector<Routine> tridiagonal_routines() {
  using enum MatrixKind;
  constexpr auto self_scaling = kinds::banded.with({subnormal, widely_graded, arrowhead});
  // LAPACK tells the caller of stebz to scale the matrix well below overflow, and stein takes the results of stebz.
  constexpr SolverFacts prescaled{.sizes_bound_each_other = true, .needs_finite_input = true};
  return {
      {"latrd", latrd, kinds::spectral, "the first steps of A = Q T Q^H", bounded_sizes},
      {"steqr", steqr, self_scaling, "the eigenvalues of a tridiagonal matrix"},
      {"stedc", steqr, self_scaling, "the eigenvalues of a tridiagonal matrix, by divide and conquer"},
      {"stebz", stebz, kinds::banded, "chosen eigenvalues of a tridiagonal matrix, by bisection", prescaled},
      {"stein", stein, kinds::banded, "eigenvectors of a tridiagonal matrix, by inverse iteration", prescaled},
  };
}

}  // namespace ksweep::lapack

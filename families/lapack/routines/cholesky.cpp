// Triangles are read as Hermitian matrices, so that the lower one is L whichever was stored.
#include "families/lapack/routines/cholesky.hpp"

#include "families/lapack/inputs/dense.hpp"
#include "families/lapack/inputs/structured.hpp"
#include "families/lapack/job.hpp"
#include "families/lapack/routine.hpp"
#include "families/lapack/systems/factors.hpp"

namespace ksweep::lapack {
namespace {

LinearMap times_adjoint(const LinearMap& factor) { return factor * adjoint(factor); }

void put_cholesky_factor(Inputs& in, int64_t order, bool is_upper) {
  const Matrix factor = cholesky_factor(in, order);
  in.put("A", is_upper ? factor.adjoint() : factor);
}

void potrf(Job& job) {
  const int64_t n = job["N"];
  job.triangle("A", n, Symmetry::hermitian, Access::read_write);
  job.info();
  job.set_meaning(
      elimination(n, n), linear_threshold, [=](Inputs& in) { in.put("A", positive_definite_matrix(in, n)); },
      [](Judge& judge) {
        if (judge.succeeded()) check_cholesky_factor(judge, "A");
      });
}

void potrs(Job& job) {
  const int64_t n = job["N"];
  const int64_t nrhs = job["nrhs"];
  const bool is_upper = job.is_upper();
  job.triangle("A", n, Symmetry::hermitian, Access::read);
  job.matrix("B", n, nrhs, Access::read_write);
  job.set_meaning(
      2 * volume(n, n, nrhs), linear_threshold,
      [=](Inputs& in) {
        put_cholesky_factor(in, n, is_upper);
        in.put("B", random_matrix(in, n, nrhs));
      },
      [=](Judge& judge) {
        judge.solves(times_adjoint(judge.input("A").lower()), judge.output("B"), judge.input("B"), solution_length(n));
      });
}

void posv(Job& job) {
  const int64_t n = job["N"];
  const int64_t nrhs = job["nrhs"];
  job.triangle("A", n, Symmetry::hermitian, Access::read_write);
  job.matrix("B", n, nrhs, Access::read_write);
  job.info();
  job.set_meaning(
      elimination(n, n) + 2 * volume(n, n, nrhs), linear_threshold,
      [=](Inputs& in) {
        in.put("A", positive_definite_matrix(in, n));
        in.put("B", random_matrix(in, n, nrhs));
      },
      [=](Judge& judge) {
        const Matrix a = judge.input("A");
        // With nothing to solve, some libraries return at once.
        if (nrhs == 0 && judge.integer("info") == 0 && judge.output("A").values() == a.values()) return;
        if (!judge.succeeded()) return;
        check_cholesky_factor(judge, "A");
        judge.solves(a, judge.output("B"), judge.input("B"), solution_length(n));
      });
}

void potri(Job& job) {
  const int64_t n = job["N"];
  const bool is_upper = job.is_upper();
  job.triangle("A", n, Symmetry::hermitian, Access::read_write);
  job.info();
  job.set_meaning(
      2 * elimination(n, n), linear_threshold, [=](Inputs& in) { put_cholesky_factor(in, n, is_upper); },
      [](Judge& judge) {
        if (judge.succeeded()) judge.inverts(times_adjoint(judge.input("A").lower()), judge.output("A"));
      });
}

}  // namespace

void check_cholesky_factor(Judge& judge, std::string_view name) {
  const Matrix original = judge.input(name);
  const Matrix stored = judge.output(name);
  require_positive_diagonal(name, stored);
  judge.small(fmt::format("L L^H - {}", name), times_adjoint(stored.lower()) - original, stored.rows(),
              judge.scale(original));
}

std::vector<Routine> cholesky_routines() {
  using enum MatrixKind;
  constexpr auto definite = kinds::structures.with({ill_conditioned, huge, tiny});
  constexpr auto doubtful = definite.with({singular, indefinite});
  return {
      {"potrf", potrf, doubtful.with({subnormal}), "A = L L^H", strided},
      {"potf2", potrf, doubtful.with({subnormal}), "A = L L^H, unblocked", strided},
      {"potrs", potrs, definite, "solves A X = B, from L L^H", strided},
      {"posv", posv, doubtful, "solves A X = B for a positive definite A", strided},
      {"potri", potri, definite.with({singular}), "the inverse, from L L^H", strided},
  };
}

}  // namespace ksweep::lapack

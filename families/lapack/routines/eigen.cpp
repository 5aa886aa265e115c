#include "families/lapack/inputs/dense.hpp"
#include "families/lapack/inputs/nonsymmetric.hpp"
#include "families/lapack/inputs/structured.hpp"
#include "families/lapack/job.hpp"
#include "families/lapack/routine.hpp"
#include "families/lapack/routines/cholesky.hpp"
#include "families/lapack/spectra/eigenpairs.hpp"
#include "families/lapack/spectra/hermitian.hpp"

namespace ksweep::lapack {
namespace {

// A Hermitian matrix of which one triangle is given. Its eigenvectors, if they are wanted, fill the whole square.
class HermitianOperand {
 public:
  explicit HermitianOperand(Job& job) : has_vectors_(job.is("evect", "vectors")), is_upper_(job.is_upper()) {
    job.require(!job.is("evect", "identity"), "evect must be none or vectors");
    const int64_t n = job["N"];
    has_vectors_ ? job.matrix("A", n, n, Access::read_write)
                 : job.triangle("A", n, Symmetry::hermitian, Access::read_write);
  }

  bool has_vectors() const { return has_vectors_; }
  double operations(int64_t n) const { return (has_vectors_ ? 9 : 4.0 / 3) * volume(n, n, n); }

  void put(const Inputs& in, const Matrix& matrix) const {
    const Matrix ignored(MatrixView(matrix.rows(), matrix.columns(), not_a_number()));
    in.put("A", is_upper_ ? matrix.with_lower(ignored, 1) : ignored.with_lower(matrix, 0));
  }

  Matrix input(const Judge& judge) const {
    const Matrix stored = judge.input("A");
    return is_upper_ ? stored.with_lower(stored.adjoint(), 1) : stored.adjoint().with_lower(stored, 0);
  }

 private:
  bool has_vectors_;
  bool is_upper_;
};

void syev(Job& job) {
  const int64_t n = job["N"];
  const HermitianOperand operand(job);
  job.reals("D", n, Access::write);
  job.info();
  job.set_meaning(
      operand.operations(n), symmetric_threshold, [=](Inputs& in) { operand.put(in, hermitian_matrix(in, n)); },
      [=](Judge& judge) {
        judge.require_info(0);
        const Matrix values = judge.output("D");
        judge.known_spectrum("D", values, Judge::Order::ascending);
        if (!operand.has_vectors()) return;
        const Matrix a = operand.input(judge);
        const LinearMap z = judge.output("A");
        judge.orthonormal_columns("Z", z);
        judge.small("A - Z D Z^H", a - z * diagonal(values) * adjoint(z), n, judge.scale(a));
      });
}

void sygv(Job& job) {
  const int64_t n = job["N"];
  const int type = job.is("itype", "1") ? 1 : job.is("itype", "2") ? 2 : 3;
  const HermitianOperand operand(job);
  job.triangle("B", n, Symmetry::hermitian, Access::read_write);
  job.reals("D", n, Access::write);
  job.info();
  job.set_meaning(
      operand.operations(n) + 4 * elimination(n, n), general_eigen_threshold,
      [=](Inputs& in) {
        const auto [a, b] = pencil(in, n, type != 1);
        operand.put(in, a);
        in.put("B", b);
      },
      [=](Judge& judge) {
        if (!judge.succeeded(n + 1)) return;
        check_cholesky_factor(judge, "B");
        judge.known_spectrum("D", judge.output("D"), Judge::Order::ascending);
        if (operand.has_vectors())
          spectra::check_definite_vectors(judge, {operand.input(judge), judge.input("B")}, type,
                                          {judge.output("D"), judge.output("A")});
      });
}

// A real routine gives the real parts and then the imaginary ones.
spectra::Eigenvalues geev_eigenvalues(const Judge& judge, int64_t n) {
  const Matrix parts = judge.output("W");
  if (judge.type().is_complex()) return {parts, Matrix(n, 1, 1)};
  return spectra::paired_eigenvalues(parts.corner(n, 1), parts.block(n, 0, n, 1), std::nullopt);
}

void geev(Job& job) {
  const int64_t n = job["N"];
  const bool has_left = job.is("left_evect", "vectors");
  const bool has_right = job.is("right_evect", "vectors");
  job.matrix("A", n, n, Access::read_write);
  job.vector("W", saturating_product(n, job.is_complex() ? 1 : 2), Access::write);
  job.matrix("VL", has_left ? n : 0, n, Access::write);
  job.matrix("VR", has_right ? n : 0, n, Access::write);
  job.info();
  job.set_meaning((has_left || has_right ? 26 : 10) * volume(n, n, n), general_eigen_threshold,
                  [=](Inputs& in) { in.put("A", eigenproblem_matrix(in, n)); },
                  [=](Judge& judge) {
                    judge.require_info(0);
                    const auto values = geev_eigenvalues(judge, n);
                    const spectra::Eigenproblem problem(judge, judge.input("A"));
                    spectra::check_known_eigenvalues(judge, problem, values);
                    for (const auto side : {spectra::Side::right, spectra::Side::left}) {
                      if (!(side == spectra::Side::right ? has_right : has_left)) continue;
                      const Matrix vectors =
                          spectra::read_eigenvectors(judge, side, values, spectra::Normalised::length);
                      spectra::check_eigenvectors(judge, problem, side, values, vectors);
                    }
                  });
}

}  // namespace

std::vector<Routine> eigen_routines() {
  using enum MatrixKind;
  constexpr auto pencils = kinds::invertible.with({zero, graded, low_rank, indefinite, clustered, repeated});
  constexpr auto hermitian = kinds::spectral.with({widely_graded, arrowhead});
  constexpr auto general = kinds::spectral.with({widely_graded, defective, reducible, cyclic});
  return {
      {"syev", syev, hermitian, "A = Z D Z^H for a symmetric or Hermitian A", strided},
      {"syevd", syev, hermitian, "A = Z D Z^H, by divide and conquer", strided},
      {"sygv", sygv, pencils, "the eigenvalues of a Hermitian A and a positive definite B", strided},
      {"geev", geev, general, "the eigenvalues of a general matrix", strided},
  };
}

}  // namespace ksweep::lapack

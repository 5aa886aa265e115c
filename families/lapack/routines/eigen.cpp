#include <algorithm>
#include <cmath>

#include "families/lapack/inputs/dense.hpp"
#include "families/lapack/inputs/structured.hpp"
#include "families/lapack/job.hpp"
#include "families/lapack/routine.hpp"
#include "families/lapack/routines/cholesky.hpp"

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

  void put(const Inputs& in, Matrix matrix) const {
    for_other_triangle(matrix, [&](int64_t i, int64_t j) { matrix(i, j) = not_a_number(); });
    in.put("A", matrix);
  }

  Matrix input(const Judge& judge) const {
    Matrix matrix = judge.input("A");
    for_other_triangle(matrix, [&](int64_t i, int64_t j) { matrix(i, j) = conj(matrix(j, i)); });
    return matrix;
  }

 private:
  template <class Visit>
  void for_other_triangle(const Matrix& matrix, Visit visit) const {
    for (int64_t j = 0; j < matrix.columns(); ++j) {
      for (int64_t i = is_upper_ ? j + 1 : 0; i < (is_upper_ ? matrix.rows() : j); ++i) visit(i, j);
    }
  }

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

void check_pencil_vectors(Judge& judge, const Matrix& original, int type) {
  const int64_t n = original.rows();
  const LinearMap a = original;
  const LinearMap b = judge.input("B");
  const LinearMap z = judge.output("A");
  const LinearMap scaled = z * diagonal(judge.output("D"));
  const long double scale = judge.scale(original) * norm(z);
  if (type == 1) judge.small("A Z - B Z D", a * z - b * scaled, n, scale);
  if (type == 2) judge.small("A B Z - Z D", a * b * z - scaled, n, scale);
  if (type == 3) judge.small("B A Z - Z D", b * a * z - scaled, n, scale);
  constexpr long double condition_of_b = 2;
  if (type == 3) return judge.small("B - Z Z^H", b - z * adjoint(z), n, condition_of_b);
  judge.small("I - Z^H B Z", identity(n) - adjoint(z) * b * z, n, condition_of_b);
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
        auto [a, b] = pencil(in, n, type != 1);
        operand.put(in, std::move(a));
        in.put("B", b);
      },
      [=](Judge& judge) {
        if (!judge.succeeded(n + 1)) return;
        check_cholesky_factor(judge, "B");
        judge.known_spectrum("D", judge.output("D"), Judge::Order::ascending);
        if (operand.has_vectors()) check_pencil_vectors(judge, operand.input(judge), type);
      });
}

// A real routine gives the real parts and then the imaginary ones. A conjugate pair is adjacent, the upper one first.
Matrix complex_eigenvalues(const Judge& judge) {
  Matrix parts = judge.output("W");
  if (judge.type().is_complex()) return parts;
  const int64_t n = parts.rows() / 2;
  Matrix values(n, 1);
  for (int64_t i = 0; i < n; ++i) values[i] = {parts[i].real(), parts[n + i].real()};
  for (int64_t i = 0; i < n; i += values[i].imag() == 0 ? 1 : 2) {
    judge.require(values[i].imag() == 0 || (values[i].imag() > 0 && i + 1 < n && values[i + 1] == conj(values[i])),
                  "W({}) is complex, but does not start a conjugate pair", i);
  }
  return values;
}

// Each must have length 1. A real routine stores a pair's vectors as their real and imaginary parts.
Matrix complex_eigenvectors(Judge& judge, std::string_view name, const Matrix& values) {
  Matrix vectors = judge.output(name);
  const int64_t n = vectors.rows();
  for (int64_t j = 0; j < n; ++j) {
    const bool starts_pair = !judge.type().is_complex() && values[j].imag() > 0;
    long double squares = 0;
    for (int64_t i = 0; i < n; ++i) {
      if (starts_pair) {
        vectors(i, j).imag(vectors(i, j + 1).real());
        vectors(i, j + 1) = conj(vectors(i, j));
      }
      squares += std::norm(Wide(vectors(i, j)));
    }
    judge.small(fmt::format("the length of column {} of {}, less 1", j, name), std::abs(std::sqrt(squares) - 1),
                solution_length(n), 1);
  }
  return vectors;
}

// They come in no order, so each is matched with the nearest known one that is still free.
void match_eigenvalues(Judge& judge, const Matrix& values) {
  constexpr long double condition = 2;
  std::vector<Scalar> free = judge.facts().spectrum.values();
  long double largest = 0;
  for (const Scalar& value : free) largest = std::max<long double>(largest, std::abs(value));
  for (int64_t i = 0; i < values.rows(); ++i) {
    const auto nearest =
        std::ranges::min_element(free, {}, [&](Scalar known) { return std::norm(Wide(known) - Wide(values[i])); });
    judge.near("W", i, values[i], *nearest, judge.value_limit(values.rows(), condition * largest));
    free.erase(nearest);
  }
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
                  [=](Inputs& in) { in.put("A", nonsymmetric_matrix(in, n)); },
                  [=](Judge& judge) {
                    judge.require_info(0);
                    const Matrix values = complex_eigenvalues(judge);
                    match_eigenvalues(judge, values);
                    const Matrix a = judge.input("A");
                    const LinearMap w = diagonal(values);
                    if (has_right) {
                      const LinearMap v = complex_eigenvectors(judge, "VR", values);
                      judge.small("A VR - VR W", a * v - v * w, n, judge.scale(a) * norm(v));
                    }
                    if (has_left) {
                      const LinearMap v = complex_eigenvectors(judge, "VL", values);
                      judge.small("A^H VL - VL W^H", adjoint(a) * v - v * adjoint(w), n, judge.scale(a) * norm(v));
                    }
                  });
}

}  // namespace

std::vector<Routine> eigen_routines() {
  using enum MatrixKind;
  constexpr auto pencils = kinds::invertible.with({zero, graded, low_rank, indefinite, clustered, repeated});
  return {
      {"syev", syev, kinds::spectral, "A = Z D Z^H for a symmetric or Hermitian A", strided},
      {"syevd", syev, kinds::spectral, "A = Z D Z^H, by divide and conquer", strided},
      {"sygv", sygv, pencils, "the eigenvalues of a Hermitian A and a positive definite B", strided},
      {"geev", geev, kinds::spectral, "the eigenvalues of a general matrix", strided},
  };
}

}  // namespace ksweep::lapack

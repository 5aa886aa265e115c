// The factorisations of linear systems, read from LAPACK's storage as maps. Pivots count from 1, and those that are
// out of range throw Judge::Wrong.
#pragma once

#include <optional>

#include "families/lapack/judge.hpp"

namespace ksweep::lapack {

struct Factors {
  std::string_view formula;
  LinearMap product;
  std::optional<LinearMap> inverse{};  // none for Aasen's method, or if the matrix is not square
  std::vector<int64_t> zeros{};        // the pivots that are 0, from 1, in the order of elimination
  long double absolute_norm = 0;       // of |L| |D| |L|ᵀ, if the factors are those
};

// Each row must be exchanged with itself or a later one.
void require_later_rows(const std::vector<int64_t>& pivots, int64_t rows, std::string_view name = "ipiv");

// With no pivots, there are no interchanges.
Factors lu_factors(const Matrix& stored, const std::vector<int64_t>& pivots);
// In a band, each interchange has left the earlier columns of L alone.
Factors band_lu_factors(const Matrix& stored, const std::vector<int64_t>& pivots);
Factors triangular_factors(const Matrix& triangle, bool is_upper);
// These read the lower triangle.
Factors cholesky_factors(const Matrix& stored);
Factors tridiagonal_cholesky_factors(const Matrix& stored);
Factors aasen_factors(const Matrix& stored, const std::vector<int64_t>& pivots, bool is_hermitian);

// A = L D Lᵀ or L D Lᴴ, with blocks of order 1 or 2 in D. The upper form is the lower one flipped.
struct IndefiniteForm {
  bool is_upper = false;
  bool is_hermitian = false;
  bool is_rook = false;  // both rows of a block have an interchange
};

// The lower form of A = P L D Lᵀ Pᵀ, with all interchanges in P.
struct SeparateFactors {
  Matrix stored;  // L, and the main diagonal of D
  Matrix beside;  // the diagonal of D below that, with a 0 at its end
  std::vector<int64_t> pivots;
  std::vector<bool> is_in_pair;  // for each column that is factored
};

// From the storage of sytrf, in which `columns` are factored.
SeparateFactors separate(const Matrix& stored, const std::vector<int64_t>& pivots, IndefiniteForm form,
                         int64_t columns);
// From that of sytrf_rk and syconv, where `beside` is E.
SeparateFactors already_separate(const Matrix& stored, const Matrix& beside, const std::vector<int64_t>& pivots,
                                 IndefiniteForm form);
Factors indefinite_factors(const SeparateFactors& parts, IndefiniteForm form);

// What rounding errors grow with: the order, or more if symmetric pivoting has left large elements in L. That is
// bounded by 36 times the order (Higham, "Accuracy and Stability of Numerical Algorithms", 2nd edition,
// section 11.1.2).
double error_growth(const Factors& factors, const Matrix& matrix);

// The product must be `matrix`. Returns the info that goes with the factors: rounding decides whether a matrix that is
// nearly singular gets a zero pivot, but one with a column of zeros must.
int64_t check_product(Judge& judge, const Factors& factors, const Matrix& matrix, bool is_complete = true);
// With partial pivoting, no element of L is larger than 1.
void check_multipliers(const Judge& judge, const Matrix& stored);
void require_positive_diagonal(std::string_view name, const Matrix& matrix);
// The integers must be 1 to their count, in some order.
std::vector<int64_t> read_permutation(const Judge& judge, std::string_view name);

}  // namespace ksweep::lapack

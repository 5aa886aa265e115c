// Residuals such as P L U - A are never multiplied out. They are maps that can be applied to a vector, and their norms
// come from four such products. So a check costs O(n²), and can afford long doubles, in which no operand overflows.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "families/lapack/algebra/matrix.hpp"

namespace ksweep::lapack {

using Wide = std::complex<long double>;
using WideVector = std::vector<Wide>;

long double magnitude(const Wide& value);

// While one exists, this thread finds the products and norms of large matrices in double precision, which is many times
// as fast, wherever the range of a double is enough.
class QuickArithmetic {
 public:
  QuickArithmetic() { current_ = this; }
  QuickArithmetic(const QuickArithmetic&) = delete;
  QuickArithmetic& operator=(const QuickArithmetic&) = delete;
  ~QuickArithmetic() { current_ = nullptr; }

  // Whether it is to be used for this matrix, which is then noted.
  static bool takes(const Matrix& matrix);
  bool was_used() const { return was_used_; }

 private:
  static inline thread_local QuickArithmetic* current_ = nullptr;
  bool was_used_ = false;
};

class LinearMap {
 public:
  using Apply = std::function<WideVector(WideVector, bool is_adjoint)>;

  LinearMap(int64_t rows, int64_t columns, Apply apply);
  LinearMap(Matrix matrix);  // NOLINT(google-explicit-constructor): so that residuals read as formulas

  int64_t rows() const { return rows_; }
  int64_t columns() const { return columns_; }
  WideVector apply(WideVector vector, bool is_adjoint) const { return (*apply_)(std::move(vector), is_adjoint); }

  // How it is made of other maps, so that a stand-alone program can compute it too.
  struct Structure {
    const char* operation;
    std::vector<LinearMap> parts;
    int64_t start = 0;
  };
  const Structure* structure() const { return structure_.get(); }  // may be null
  LinearMap with(Structure structure) &&;

 private:
  int64_t rows_;
  int64_t columns_;
  std::shared_ptr<const Apply> apply_;
  std::shared_ptr<const Structure> structure_;
};

LinearMap operator*(const LinearMap& left, const LinearMap& right);
LinearMap operator+(const LinearMap& left, const LinearMap& right);
LinearMap operator-(const LinearMap& left, const LinearMap& right);
LinearMap adjoint(const LinearMap& map);
LinearMap transpose(const LinearMap& map);
// With the order of both rows and columns reversed.
LinearMap flipped(const LinearMap& map);
// By substitution. Only the lower triangle is read.
LinearMap inverse_of_lower(Matrix triangle);

LinearMap identity(int64_t order);
// `map` inside a matrix of zeros, with its first element at (start, start).
LinearMap padded(const LinearMap& map, int64_t rows, int64_t columns, int64_t start = 0);
LinearMap diagonal(WideVector values);
LinearMap diagonal(const Matrix& values);
// A square matrix from three vectors, of which the outer ones may be short.
LinearMap bands(const Matrix& below, const Matrix& main, const Matrix& above);
// P(0) P(1) ..., where P(i) exchanges rows i and pivots[i] - 1.
LinearMap interchanges(int64_t order, std::vector<int64_t> pivots);
// Column j is column sources[j] - 1 of the identity.
LinearMap permutation(std::vector<int64_t> sources);
// H(0) H(1) ..., where H(i) = I - tau[i] v vᴴ and v is column i.
LinearMap reflectors(Matrix columns, Matrix tau);

// The largest sum of the magnitudes in a column; NaN if there is one.
long double norm(const Matrix& matrix);
// The same by Hager's method ("Condition estimates", SIAM J. Sci. Stat. Comput. 5, 1984), from random starts. It is
// the sum of a real column, so never too large, and it is exact if one column, row or element stands out.
long double norm(const LinearMap& map, int starts = 1);
long double largest_magnitude(const Matrix& matrix);
long double frobenius_norm(const Matrix& matrix);
long double column_norm(const Matrix& matrix, int64_t column);
std::vector<long double> column_norms(const Matrix& matrix);
// A quick test for a large operand. If it says no, the elements have to be looked at.
bool is_surely_finite(const Elements& operand);

}  // namespace ksweep::lapack

// LAPACK's routines for linear systems are named by a kind of matrix, a task and a variant, as in he-trs-_rook. So one
// set of inputs and one check serve a task in every storage, and the name tells them how the matrix is factored.
//
// The matrix is the operand A, or else its diagonals DL, D and DU, or D and E. A routine that has both the matrix and
// its factors adds F to the names of the factors.
#pragma once

#include <functional>

#include "families/lapack/attachments.hpp"
#include "families/lapack/systems/factors.hpp"

namespace ksweep::lapack {

class Method {
 public:
  enum class Kind { lu, cholesky, indefinite, aasen, triangle };

  explicit Method(const Arguments& call);

  // Gives the values of an operand.
  using Read = std::function<Matrix(std::string_view)>;
  // `suffix` is "F" or empty.
  Matrix matrix(const Read& read, std::string_view suffix = "") const;
  Factors factors(const Read& read, std::string_view suffix = "") const;
  void put(const Inputs& in, const Matrix& matrix, std::string_view suffix = "") const;

  Kind kind = Kind::lu;
  IndefiniteForm form{};
  bool is_tridiagonal = false;
  bool is_band = false;        // also if it is tridiagonal
  bool keeps_e_apart = false;  // the variants _rk and _3
  int64_t below = 0;           // the diagonals of the matrix
  int64_t above = 0;
};

std::vector<int64_t> whole_numbers(const Matrix& vector);
// By the flag `trans`, if the routine has it.
LinearMap operation(const Arguments& call, const LinearMap& map);
Matrix operation(const Arguments& call, const Matrix& matrix);

}  // namespace ksweep::lapack

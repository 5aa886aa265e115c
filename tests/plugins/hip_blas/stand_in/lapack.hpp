// What both stand-ins need of LAPACK.
#pragma once

#include "call.hpp"

namespace stand_in {

struct Matrix {
  char* data;
  int leading;
};

// A pointer and a leading dimension, which must be enough for `rows`.
Matrix read_matrix(Call& call, int rows);

class Batch {
 public:
  Batch(Call& call, int rows);
  Matrix operator[](int member) const;

 private:
  char** members_;
  int leading_;
};

// Room for any workspace of LAPACK's on a matrix of these sizes.
class Scratch {
 public:
  Scratch(int rows, int columns) : size(4 * rows * columns + 100 * (rows + columns) + 100), numbers_(2 * size) {}
  void* data() { return numbers_.data(); }

  const int size;

 private:
  std::vector<double> numbers_;
};

// Calls the routine in the call's precision.
void lapack(const Call& call, const char* name, std::vector<Argument> arguments);
void copy_matrix(const Call& call, int rows, int columns, Matrix from, Matrix to);
// The place of a member's info, which must lie in an allocation.
int* info_of(int* infos, int member = 0);

// Without pivots, it exchanges no rows.
void getrf(const Call& call, int m, int n, Matrix a, int* pivots, int* info);
void geqrf(const Call& call, int m, int n, Matrix a, char* tau, int* info);
void gels(const Call& call, char trans, int m, int n, int columns, Matrix a, Matrix b, int* info);

}  // namespace stand_in

#include "lapack.hpp"

#include <algorithm>
#include <complex>

namespace stand_in {
namespace {

int read_leading(Call& call, int rows) {
  const int leading = call.integer();
  require(leading >= rows, "a leading dimension must be at least the number of rows");
  return leading;
}

}  // namespace

Matrix read_matrix(Call& call, int rows) { return {call.device(), read_leading(call, rows)}; }

Batch::Batch(Call& call, int rows) : members_(call.members()), leading_(read_leading(call, rows)) {}

Matrix Batch::operator[](int member) const {
  require(is_device_memory(members_ + member, sizeof(char*)), "a batch needs a pointer for each member");
  return {members_[member], leading_};
}

void lapack(const Call& call, const char* name, std::vector<Argument> arguments) {
  fortran(call.precision + std::string(name), std::move(arguments));
}

void copy_matrix(const Call& call, int rows, int columns, Matrix from, Matrix to) {
  lapack(call, "lacpy", {'A', rows, columns, from.data, from.leading, to.data, to.leading});
}

int* info_of(int* infos, int member) {
  require(is_device_memory(infos, (member + 1) * sizeof(int)), "info needs an int on the device for each member");
  return infos + member;
}

void getrf(const Call& call, int m, int n, Matrix a, int* pivots, int* info) {
  if (pivots != nullptr) return lapack(call, "getrf", {m, n, a.data, a.leading, pivots, info});
  std::complex<float> single = -1;
  std::complex<double> wide = -1;
  void* minus_one = call.precision == 's' || call.precision == 'c' ? static_cast<void*>(&single) : &wide;
  const auto at = [&](int i, int j) { return a.data + (i + j * a.leading) * call.element_bytes(); };
  *info = 0;
  for (int j = 0; j < std::min(m, n); ++j) {
    // A solve of order 1 divides the column, and trtrs says whether the pivot is zero.
    int is_zero = 0;
    lapack(call, "trtrs", {'U', 'N', 'N', 1, m - j - 1, at(j, j), 1, at(j + 1, j), 1, &is_zero});
    if (is_zero != 0 && *info == 0) *info = j + 1;
    lapack(call, call.is_complex() ? "geru" : "ger",
           {m - j - 1, n - j - 1, minus_one, at(j + 1, j), 1, at(j, j + 1), a.leading, at(j + 1, j + 1), a.leading});
  }
}

void geqrf(const Call& call, int m, int n, Matrix a, char* tau, int* info) {
  Scratch work(m, n);
  lapack(call, "geqrf", {m, n, a.data, a.leading, tau, work.data(), work.size, info});
}

void gels(const Call& call, char trans, int m, int n, int columns, Matrix a, Matrix b, int* info) {
  require(trans != (call.is_complex() ? 'T' : 'C'), "gels takes T only if it is real, and C only if it is complex");
  require(b.leading >= std::max(m, n), "gels needs room in B for the solution");
  Scratch work(m + columns, n);
  lapack(call, "gels", {trans, m, n, columns, a.data, a.leading, b.data, b.leading, work.data(), work.size, info});
}

}  // namespace stand_in

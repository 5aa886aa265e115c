#include "families/lapack/systems/method.hpp"

#include <cmath>

#include "families/lapack/inputs/structured.hpp"

namespace ksweep::lapack {
namespace {

std::string with_suffix(std::string_view name, std::string_view suffix) { return std::string(name).append(suffix); }
Matrix conjugated_vector(const Matrix& vector) { return vector.adjoint().transposed(); }
int64_t transposition(const Arguments& call) { return call.has("trans") ? call["trans"] : 'N'; }

}  // namespace

Method::Method(const Arguments& call) {
  const std::string_view name = call.routine();
  switch (name[0]) {
    case 'g': kind = Kind::lu; break;
    case 'p': kind = Kind::cholesky; break;
    case 't': kind = Kind::triangle; break;
    default: kind = name.find("_aa") == std::string_view::npos ? Kind::indefinite : Kind::aasen;
  }
  keeps_e_apart = name.ends_with("_rk") || name.ends_with("_3");
  form = {.is_upper = call.has("uplo") && call.is_upper(),
          .is_hermitian = name[0] == 'h' || name[0] == 'p',
          .is_rook = keeps_e_apart || name.ends_with("_rook")};
  is_tridiagonal = name[1] == 't';
  is_band = is_tridiagonal || name[1] == 'b';
  const auto width = [&](std::string_view general) {
    return !is_band ? every_diagonal : is_tridiagonal ? 1 : call[kind == Kind::lu ? general : "KD"];
  };
  below = width("KL");
  above = width("KU");
}

Matrix Method::matrix(const Read& read, std::string_view suffix) const {
  if (!is_tridiagonal) return read(with_suffix("A", suffix));
  const Matrix main = read(with_suffix("D", suffix));
  Matrix whole = Matrix::with_diagonal(main, main.rows(), main.rows());
  const int64_t side = form.is_upper ? -1 : 1;
  const Matrix beside = read(with_suffix(kind == Kind::lu ? "DL" : "E", suffix));
  whole.set_band(side, beside);
  whole.set_band(-side, kind == Kind::lu ? read(with_suffix("DU", suffix)) : conjugated_vector(beside));
  return whole;
}

void Method::put(const Inputs& in, const Matrix& matrix, std::string_view suffix) const {
  if (!is_tridiagonal) return in.put(with_suffix("A", suffix), matrix);
  in.put(with_suffix("D", suffix), matrix.band(0));
  in.put(with_suffix(kind == Kind::lu ? "DL" : "E", suffix), matrix.band(form.is_upper ? -1 : 1));
  if (kind == Kind::lu) in.put(with_suffix("DU", suffix), matrix.band(-1));
}

Factors Method::factors(const Read& read, std::string_view suffix) const {
  Matrix stored = matrix(read, suffix);
  if (kind == Kind::triangle) return triangular_factors(stored, form.is_upper);
  if (kind == Kind::cholesky) return is_tridiagonal ? tridiagonal_cholesky_factors(stored) : cholesky_factors(stored);
  const auto pivots = whole_numbers(read("ipiv"));
  if (kind == Kind::aasen) return aasen_factors(stored, pivots, form.is_hermitian);
  if (kind == Kind::indefinite) {
    return indefinite_factors(keeps_e_apart ? already_separate(stored, read("E"), pivots, form)
                                            : separate(stored, pivots, form, stored.rows()),
                              form);
  }
  if (is_tridiagonal) stored.set_band(-2, read("DU2"));
  return is_band ? band_lu_factors(stored, pivots) : lu_factors(stored, pivots);
}

std::vector<int64_t> whole_numbers(const Matrix& vector) {
  std::vector<int64_t> numbers;
  for (const Scalar& value : vector.values()) numbers.push_back(std::llround(value.real()));
  return numbers;
}

LinearMap operation(const Arguments& call, const LinearMap& map) {
  return transposition(call) == 'N' ? map : transposition(call) == 'C' ? adjoint(map) : transpose(map);
}

Matrix operation(const Arguments& call, const Matrix& matrix) {
  return transposition(call) == 'N' ? matrix : transposition(call) == 'C' ? matrix.adjoint() : matrix.transposed();
}

}  // namespace ksweep::lapack

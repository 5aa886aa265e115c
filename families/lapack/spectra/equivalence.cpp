#include "families/lapack/spectra/equivalence.hpp"

#include <algorithm>
#include <cmath>

namespace ksweep::lapack::spectra {
namespace {

long double scale_of(const Judge& judge, const Transformed& matrix) {
  if (matrix.scale != 0) return matrix.scale;
  return std::max(judge.scale(matrix.before), judge.scale(matrix.before.transposed()));
}

int64_t longer_side(const Matrix& matrix) { return std::max(matrix.rows(), matrix.columns()); }

void check_one_side(Judge& judge, const Basis& basis, const std::vector<Transformed>& matrices, bool is_right) {
  const auto turned = [&](const Matrix& matrix) { return is_right ? adjoint(matrix) : LinearMap(matrix); };
  for (size_t i = 0; i < matrices.size(); ++i) {
    for (size_t j = i; j < matrices.size(); ++j) {
      const Transformed& first = matrices[i];
      const Transformed& second = matrices[j];
      const auto product = [&](const LinearMap& q, const Matrix& x, const Matrix& y) {
        return q * turned(x) * adjoint(q * turned(y));
      };
      judge.small(fmt::format("{0}{1} {2}{3}, less the same from {4} and the result", first.name, is_right ? "^H" : "",
                              second.name, is_right ? "" : "^H", basis.name),
                  product(basis.before, first.before, second.before) - product(basis.after, first.after, second.after),
                  longer_side(first.before), 2 * scale_of(judge, first) * scale_of(judge, second));
    }
  }
}

}  // namespace

Basis formed_basis(Judge& judge, std::string_view name, const LinearMap& map) {
  judge.orthonormal_columns(name, map);
  return {name, identity(map.rows()), map};
}

std::optional<Basis> read_basis(Judge& judge, std::string_view name, int64_t letter) {
  if (letter == 'N') return std::nullopt;
  Basis basis = formed_basis(judge, name, judge.output(name));
  if (letter != 'I') basis.before = judge.input(name);
  return basis;
}

std::optional<Basis> formed_basis_if(Judge& judge, std::string_view name, bool is_wanted) {
  return read_basis(judge, name, is_wanted ? 'I' : 'N');
}

void check_equivalent(Judge& judge, const std::optional<Basis>& left, const std::vector<Transformed>& matrices,
                      const std::optional<Basis>& right) {
  if (left && !right) return check_one_side(judge, *left, matrices, false);
  if (right && !left) return check_one_side(judge, *right, matrices, true);
  for (const Transformed& matrix : matrices) {
    const int64_t length = longer_side(matrix.before);
    if (left && right) {
      judge.small(
          fmt::format("{0} - {1} (the new {0}) {2}^H", matrix.name, left->name, right->name),
          left->before * matrix.before * adjoint(right->before) - left->after * matrix.after * adjoint(right->after),
          length, scale_of(judge, matrix));
    } else {
      const long double size = frobenius_norm(matrix.before);
      judge.small(fmt::format("the change in the Frobenius norm of {}", matrix.name),
                  std::abs(frobenius_norm(matrix.after) - size), static_cast<double>(length),
                  std::max(size, scale_of(judge, matrix)));
    }
  }
}

}  // namespace ksweep::lapack::spectra

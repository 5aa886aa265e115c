// The CS decomposition: the singular value decompositions of the four blocks of a unitary matrix, which share their
// vectors.
#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "families/lapack/inputs/rotations.hpp"
#include "families/lapack/spectra/equivalence.hpp"
#include "families/lapack/spectra/operands.hpp"

namespace ksweep::lapack::spectra {
namespace {

constexpr Threshold cs_threshold{30, 2};  // from csd.in
constexpr std::array<std::array<std::string_view, 2>, 2> block_names{{{"X11", "X12"}, {"X21", "X22"}}};

struct Partition {
  explicit Partition(const Arguments& call)
      : m(call["M"]),
        p(call["P"]),
        q(call["Q"]),
        count(std::min({p, m - p, q, m - q})),
        is_transposed(call.has("trans") && call["trans"] == 'T'),
        sign(call.has("signs") && call["signs"] == 'O' ? -1 : 1) {}

  Matrix as_stored(const Matrix& matrix) const { return is_transposed ? matrix.transposed() : matrix; }

  Matrix block(const Matrix& whole, size_t row, size_t column) const {
    return whole.block(row == 0 ? 0 : p, column == 0 ? 0 : q, row == 0 ? p : m - p, column == 0 ? q : m - q);
  }

  // The blocks on the diagonal are filled from their top left corners, and the others from their bottom right ones.
  Matrix middle_factor(const Matrix& cosines, const Matrix& sines) const {
    const auto cosine = [&](int64_t from_start, int64_t length) {
      return from_start < length - count ? 1 : cosines[from_start - (length - count)];
    };
    const auto sine = [&](int64_t from_end, int64_t length) {
      return from_end < length - count ? 1 : sines[length - 1 - from_end];
    };
    Matrix middle(m, m);
    for (int64_t i = 0; i < std::min(p, q); ++i) middle(i, i) = cosine(i, std::min(p, q));
    for (int64_t i = 0; i < m - std::max(p, q); ++i) middle(p + i, q + i) = cosine(i, m - std::max(p, q));
    for (int64_t i = 0; i < std::min(p, m - q); ++i) middle(p - 1 - i, m - 1 - i) = -sign * sine(i, std::min(p, m - q));
    for (int64_t i = 0; i < std::min(m - p, q); ++i) middle(m - 1 - i, q - 1 - i) = sign * sine(i, std::min(m - p, q));
    return middle;
  }

  int64_t m;
  int64_t p;
  int64_t q;
  int64_t count;
  bool is_transposed;
  double sign;
};

// The facts' spectrum holds the angles, as cosine + i sine. Either the cosines or the sines are of the kind.
void put_unitary_blocks(const Arguments& call, Inputs& in) {
  const Partition parts(call);
  Matrix cosines = in.magnitudes(parts.count);
  Matrix sines = cosines;
  for (Scalar& value : sines.values()) value = std::sqrt((1 - value.real()) * (1 + value.real()));
  if (in.rng().one_in(2)) std::swap(cosines, sines);
  in.facts.spectrum = cosines;
  for (int64_t i = 0; i < parts.count; ++i) in.facts.spectrum[i].imag(sines[i].real());
  const auto two_blocks = [&](int64_t split) {
    auto starts = in.block_starts(parts.m);
    for (int64_t i = split; i < parts.m; ++i) starts[i] = std::max(starts[i], split);
    return Rotations(in, parts.m, starts);
  };
  const Matrix turned = two_blocks(parts.q).times(parts.middle_factor(cosines, sines).adjoint()).adjoint();
  const Matrix whole = two_blocks(parts.p).times(turned);
  for (size_t row = 0; row < 2; ++row) {
    for (size_t column = 0; column < 2; ++column) {
      const auto name = block_names[row][column];
      if (in.has(name)) in.put(name, parts.as_stored(parts.block(whole, row, column)));
    }
  }
}

Matrix random_angles(Inputs& in, const Wanted& wanted) {
  constexpr double right_angle = std::numbers::pi / 2;
  Matrix angles = in.magnitudes(wanted.rows);
  angles.scale(right_angle);
  for (Scalar& angle : angles.values()) angle = in.rng().one_in(2) ? angle : right_angle - angle;
  return angles;
}

void check_angles(Judge& judge, const Matrix& angles, int64_t order) {
  std::vector<double> known;
  for (const Scalar& point : judge.facts().spectrum.values()) known.push_back(std::arg(point));
  std::ranges::sort(known);
  std::vector<std::pair<double, int64_t>> found;
  for (int64_t i = 0; i < angles.rows(); ++i) found.emplace_back(angles[i].real(), i);
  std::ranges::sort(found);
  for (size_t i = 0; i < found.size(); ++i)
    judge.near("theta", found[i].second, found[i].first, known[i], judge.value_limit(order, 1));
}

void check_cs_decomposition(const Arguments& call, Judge& judge) {
  judge.require_info(0);
  const Partition parts(call);
  const Matrix angles = judge.output("theta");
  check_angles(judge, angles, parts.m);
  Matrix cosines = angles;
  Matrix sines = angles;
  for (Scalar& value : cosines.values()) value = std::cos(value.real());
  for (Scalar& value : sines.values()) value = std::sin(value.real());
  const Matrix middle = parts.middle_factor(cosines, sines);
  const auto basis = [&](std::string_view name, const char* flag) -> std::optional<Basis> {
    if (!judge.has(name) || call[flag] != 'Y') return std::nullopt;
    const Matrix matrix = parts.as_stored(judge.output(name));
    return formed_basis(judge, name.substr(0, 2), name[0] == 'V' ? matrix.adjoint() : matrix);
  };
  const std::array left{basis("U1", "jobu1"), basis("U2", "jobu2")};
  const std::array right{basis("V1T", "jobv1t"), basis("V2T", "jobv2t")};
  for (size_t row = 0; row < 2; ++row) {
    for (size_t column = 0; column < 2 && judge.has(block_names[row][column]); ++column) {
      const auto name = block_names[row][column];
      const Matrix given = parts.as_stored(judge.input(name));
      // A block has the errors of the whole matrix, so its ratio is for that order.
      const auto longer_side = static_cast<long double>(std::max<int64_t>({1, given.rows(), given.columns()}));
      check_equivalent(judge, left[row], {{name, given, parts.block(middle, row, column), parts.m / longer_side}},
                       right[column]);
    }
  }
}

const Attached<Maker> angle_makers{{"angles", random_angles}};
const Attached<InputSet> cs_inputs{{"unitary_blocks", put_unitary_blocks}};
const Attached<Residual> cs_checks{{"cs_decomposition", check_cs_decomposition, cs_threshold}};

}  // namespace
}  // namespace ksweep::lapack::spectra

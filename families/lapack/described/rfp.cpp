#include "families/lapack/described/rfp.hpp"

#include <limits>

#include "families/lapack/described/operands.hpp"

namespace ksweep::lapack {
namespace {

struct RfpPlace {
  int64_t at;
  bool is_conjugated;
};

// The longer half of the columns stands in a rectangle as it is, and the adjoint of the other fills the rest of it.
RfpPlace rfp_place(int64_t i, int64_t j, int64_t order, bool is_upper, bool is_transposed) {
  const int64_t columns = (order + 1) / 2;
  const int64_t spare_row = 1 - order % 2;
  const int64_t shorter = order / 2;
  const bool is_folded = is_upper ? j < shorter : j >= columns;
  int64_t row = is_folded ? j - columns : i + spare_row;
  int64_t column = is_folded ? i - shorter : j;
  if (is_upper) {
    row = is_folded ? shorter + 1 + j : i;
    column = is_folded ? i : j - shorter;
  }
  return {is_transposed ? column + row * columns : row + column * (order + spare_row), is_folded != is_transposed};
}

}  // namespace

UnpackedOperands::UnpackedOperands(const Arguments& call, OperandValues operands)
    : call_(&call), packed_(operands), all_(operands.begin(), operands.end()) {
  const auto& described = call.description().operands;
  for (size_t i = 0; i < described.size(); ++i) {
    if (described[i].storage != OperandDescription::Storage::rfp || operands[i].count() == 0) continue;
    all_[i].shape = described_shape(call, described[i]);
    if (operands[i].data == nullptr) continue;
    triangles_.push_back({i, std::vector<std::byte>(all_[i].count() * all_[i].type->bytes())});
    all_[i].data = triangles_.back().memory.data();
    copy(triangles_.back(), false);
  }
}

void UnpackedOperands::pack() const {
  for (const Triangle& triangle : triangles_) {
    const Elements& packed = packed_[triangle.operand];
    constexpr double ignored = std::numeric_limits<double>::quiet_NaN();  // for a unit diagonal
    packed.transform([](int64_t, int64_t, Scalar) { return Scalar(ignored, ignored); });
    copy(triangle, true);
  }
}

void UnpackedOperands::copy(const Triangle& triangle, bool packs) const {
  const Elements& packed = packed_[triangle.operand];
  const Elements& plain = all_[triangle.operand];
  const bool is_transposed = (*call_)["transr"] != 'N';
  plain.transform([&](int64_t i, int64_t j, Scalar value) {
    const auto [at, is_conjugated] = rfp_place(i, j, plain.shape.rows, plain.shape.below == 0, is_transposed);
    if (packs) packed.set(at, is_conjugated ? conj(value) : value);
    return packs ? value : is_conjugated ? conj(packed.get(at)) : packed.get(at);
  });
}

}  // namespace ksweep::lapack

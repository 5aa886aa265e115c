#include "families/common/product/column_groups.hpp"

#include <cmath>

#include "base/random_stream.hpp"

namespace ksweep {

int64_t ColumnGroups::widest_for(double limit_in_deviations) {
  constexpr double typical_weight = 1.13;
  const double root = limit_in_deviations / (2 * 5.5 * typical_weight);
  return static_cast<int64_t>(std::fmin(root * root, 1024));
}

ColumnGroups::ColumnGroups(int64_t first, int64_t end, int64_t most_width, std::set<int64_t> left_out)
    : first_(first), end_(end), left_out_(std::move(left_out)) {
  const int64_t columns = end - first;
  width_ = std::min(most_width, static_cast<int64_t>(std::sqrt(static_cast<double>(columns))));
  per_kind_ = (columns + width_ - 1) / width_;
  // Unequal, so that errors of one size do not cancel.
  RandomStream rng{static_cast<uint64_t>(first), static_cast<uint64_t>(end)};
  for (int64_t i = 0; i < 2 * columns; ++i)
    weights_.push_back((rng.one_in(2) ? 1 : -1) * (1 + static_cast<double>(rng.below(1024)) / 4096));
}

void ColumnGroups::add(const Tile& tile, int64_t first_column, Scalar scalar, const Tile& sums, int64_t row) const {
  for (int64_t j = 0; j < tile.columns(); ++j) {
    if (left_out_.contains((first_column + j) / screen_block)) continue;
    const int64_t index = first_column + j - first_;
    for (const int kind : {0, 1}) {
      const int64_t group = kind == 0 ? index / width_ : per_kind_ + index % per_kind_;
      const Scalar weight = scalar * weights_[2 * index + kind];
      for_each_real_product(tile.parts(), [&](int of_weight, int from, int to, double sign) {
        const double factor = sign * (of_weight == 0 ? weight.real() : weight.imag());
        if (factor != 0) add_multiple(tile.rows(), factor, tile.plane(from).column(j), &sums.plane(to)(row, group));
      });
    }
  }
}

}  // namespace ksweep

#pragma once

#include <set>
#include <vector>

#include "families/common/tile.hpp"

namespace ksweep {

// A screen clears rows, and leaves out columns, this many at a time. See screen.hpp.
inline constexpr int64_t screen_block = 32;

// Some adjacent columns, each in two groups: one of neighbours, and one of columns that lie far apart.
class ColumnGroups {
 public:
  // The widest for which half of an error's limit is 5.5 standard deviations of a group's sum, given those of one
  // error.
  static int64_t widest_for(double limit_in_deviations);

  // `left_out` has blocks of columns.
  ColumnGroups(int64_t first, int64_t end, int64_t most_width, std::set<int64_t> left_out = {});

  int64_t first() const { return first_; }
  int64_t end() const { return end_; }
  int64_t count() const { return 2 * per_kind_; }

  // Adds the scalar times each weighted column of a tile to its groups' columns of `sums`, from `row` on.
  void add(const Tile& tile, int64_t first_column, Scalar scalar, const Tile& sums, int64_t row) const;

 private:
  int64_t first_;
  int64_t end_;
  std::set<int64_t> left_out_;
  int64_t width_ = 0;
  int64_t per_kind_ = 0;
  std::vector<double> weights_;
};

}  // namespace ksweep

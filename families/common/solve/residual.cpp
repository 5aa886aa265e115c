#include "families/common/solve/residual.hpp"

#include <cmath>

#include "base/parallel.hpp"
#include "families/common/solve/diagonal_rest.hpp"
#include "families/common/solve/residual_screen.hpp"
#include "simd/vector_units.hpp"

namespace ksweep {
namespace {

// A value that is NaN counts, and so does any whose limit is not finite.
KSWEEP_VECTORISED int64_t count_beyond(int64_t count, const double* values, const double* limits, double slack) {
  int64_t beyond = 0;
#pragma omp simd reduction(+ : beyond)
  for (int64_t i = 0; i < count; ++i) beyond += values[i] + 0 * limits[i] <= limits[i] + slack ? 0 : 1;
  return beyond;
}

// Single precision goes twice as fast, and is as good as the library's.
class SingleTile {
 public:
  void assign(const Tile& tile) {
    shape_ = {nullptr, tile.rows(), tile.columns()};
    values_.resize(tile.count() * tile.parts());
    for (int part = 0; part < tile.parts(); ++part)
      store_doubles(single(), tile.data(part), tile.count(), reinterpret_cast<std::byte*>(plane(part).data));
  }
  void copy_to(const Tile& tile) {
    for (int part = 0; part < tile.parts(); ++part)
      load_doubles(single(), reinterpret_cast<std::byte*>(plane(part).data), tile.count(), tile.data(part));
  }
  Block<float> plane(int part) {
    return {values_.data() + part * shape_.rows * shape_.columns, shape_.rows, shape_.columns};
  }

 private:
  static const ElementType& single() { return element_type(KSWEEP_TYPE_F32); }

  Block<float> shape_;
  std::vector<float> values_;
};

class Residuals {
 public:
  Residuals(const Systems& systems, const Solution& solution, const SolveTolerance& tolerance)
      : systems_(systems),
        solution_(solution),
        rounding_(tolerance.rounding(1, 1)),
        rest_(systems, solution, tolerance) {}

  void mark(const Region& region, std::vector<char>& is_suspect) {
    multiply(region, false, products_);
    rest_.compute(region);
    for (int part = 0; part < products_.parts(); ++part)
      add_multiple(products_.count(), -1, products_.data(part), rest_.values.data(part));
    residuals_.assign_magnitudes(rest_.values);
    limits_.assign_zeros(region.rows, region.columns, 1);
    add_multiple(limits_.count(), rest_.per_side(), rest_.side_sizes.data(), limits_.data());
    const auto is_beyond = [&](int64_t j) {
      return is_suspect[region.column + j] == 0 &&
             count_beyond(region.rows, residuals_.plane().column(j), limits_.plane().column(j), rest_.slack()) > 0;
    };
    int64_t beyond = 0;
    for (int64_t j = 0; j < region.columns; ++j) beyond += is_beyond(j) ? 1 : 0;
    if (beyond == 0) return;
    // Where b has zeros the other magnitudes are needed too. The product's own rounding may take two thirds of their
    // part of the limit, and |x| may be sqrt(2) times z.
    multiply(region, true, products_);
    add_multiple(limits_.count(), rounding_ / 5, products_.data(), limits_.data());
    for (int64_t j = 0; j < region.columns; ++j) {
      if (is_beyond(j)) is_suspect[region.column + j] = 1;
    }
  }

 private:
  // A region of the triangle without its diagonal times X, or of the same with magnitudes.
  void multiply(const Region& region, bool takes_magnitudes, Tile& result) {
    const int parts = takes_magnitudes ? 1 : systems_.type().parts;
    const bool is_single = systems_.type().part_bytes == sizeof(float);
    // If X is stored by rows, the transposed product is formed, so that only its result has to be turned.
    const bool turns = !solution_.is_by_columns();
    const auto turned = [&](const auto& item) { return turns ? item.transpose() : item; };
    const MatrixView triangle = turned(systems_.triangle);
    const MatrixView x = turned(static_cast<const MatrixView&>(solution_));
    Tile& sums = turns ? turned_sums_ : result;
    sums.assign_zeros(turned(region).rows, turned(region).columns, parts);
    if (is_single) single_sums_.assign(sums);
    // Each product then goes through at most 3·sqrt(n) roundings, where a sum may have 4.5·sqrt(n) or n + 5.
    const auto depth =
        std::min<int64_t>(256, 2 * static_cast<int64_t>(std::sqrt(static_cast<double>(systems_.order()))));
    const Region rows = systems_.triangle.trim({region.row, 0, region.rows, systems_.order()});
    rows.for_each_piece(rows.rows, depth, [&](const Region& whole_piece) {
      const Region piece = systems_.triangle.trim(whole_piece);
      read_without_diagonal(triangle, turned(piece), turns ? right_ : left_);
      x.read(turned(Region{piece.column, region.column, piece.columns, region.columns}), turns ? left_ : right_);
      if (takes_magnitudes) {
        left_magnitudes_.assign_magnitudes(left_);
        right_magnitudes_.assign_magnitudes(right_);
      }
      const Region place = turned(Region{piece.row - region.row, 0, piece.rows, region.columns});
      const auto add = [&](auto& left, auto& right, auto& to) {
        for_each_real_product(parts, [&](int one, int other, int part, int sign) {
          add_product(left.plane(one), right.plane(other),
                      to.plane(part).part(place.row, place.column, place.rows, place.columns), sign);
        });
      };
      const Tile& left = takes_magnitudes ? left_magnitudes_ : left_;
      const Tile& right = takes_magnitudes ? right_magnitudes_ : right_;
      if (!is_single) return add(left, right, sums);
      single_left_.assign(left);
      single_right_.assign(right);
      add(single_left_, single_right_, single_sums_);
    });
    if (is_single) single_sums_.copy_to(sums);
    if (turns) result.assign_transpose(sums);
  }

  Systems systems_;
  Solution solution_;
  double rounding_;
  DiagonalRest rest_;
  Tile left_;
  Tile right_;
  Tile left_magnitudes_;
  Tile right_magnitudes_;
  SingleTile single_left_;
  SingleTile single_right_;
  SingleTile single_sums_;
  Tile turned_sums_;
  Tile products_;
  Tile residuals_;
  Tile limits_;
};

}  // namespace

std::vector<char> find_suspect_systems(const Systems& systems, const Solution& solution,
                                       const SolveTolerance& tolerance) {
  const int64_t side = systems.order() >= 2048 && systems.type().bytes() <= sizeof(double) ? 512 : 256;
  constexpr int64_t least_share = 256;
  std::vector<char> is_suspect(systems.count());
  const int64_t work = saturating_product(solution.operand().count(), systems.order() / 64 + 1);
  in_parallel((systems.count() + least_share - 1) / least_share, work, [&](int64_t begin, int64_t end) {
    Residuals residuals(systems, solution, tolerance);
    const Region own{0, begin * least_share, systems.order(),
                     std::min(end * least_share, systems.count()) - begin * least_share};
    // This many systems at a time limit the screen's memory.
    own.for_each_piece(own.rows, 1024, [&](const Region& some) {
      const auto left = is_worth_screening(systems) && some.columns >= 16
                            ? screen_residuals(systems, solution, tolerance, some.column, some.end_column())
                            : std::vector{some};
      for (const Region& rows : left)
        rows.for_each_piece(side, side, [&](const Region& region) { residuals.mark(region, is_suspect); });
    });
  });
  return is_suspect;
}

}  // namespace ksweep

#include "families/common/solve/substitution.hpp"

#include <bit>

#include "families/common/chunks.hpp"
#include "families/common/product/expected.hpp"
#include "families/common/tallies.hpp"
#include "families/common/traits.hpp"

namespace ksweep {
namespace {

// `Wide` has the range for the square of any of the library's numbers.
template <class Wide, bool is_complex>
class Substitution {
 public:
  Substitution(const Systems& systems, const Solution& solution, const SolveTolerance& tolerance)
      : systems_(systems),
        solution_(solution),
        tolerance_(tolerance),
        rows_(systems.triangle.transpose()),
        longest_(systems.triangle.extent().longest_row()),
        kept_(static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(longest_)))) {}

  Tally compare(std::span<const Region> regions) const {
    // Reading the triangle once serves several systems, whose unknowns then share the cache.
    const int64_t width = std::clamp<int64_t>(4096 / kept_, 8, 256);
    std::vector<Region> pieces;
    int64_t work = 0;
    for (const Region& region : regions) {
      region.for_each_piece(region.rows, width, [&](const Region& piece) { pieces.push_back(piece); });
      work += saturating_product(region.rows * region.columns, longest_);
    }
    return tally_in_parallel(Tally(solution_.operand(), false), std::ssize(pieces), work,
                             [&](int64_t begin, int64_t end, Tally& tally) {
                               for (int64_t i = begin; i < end; ++i) compare_systems(pieces[i], tally);
                             });
  }

 private:
  struct Unknown {
    Wide real;
    Wide imaginary;
    double size;   // z
    double reach;  // M⁻¹·D·z
  };

  std::vector<bool> find_nonfinite_sides(const Region& region) const {
    std::vector<bool> has_nonfinite(region.columns);
    Tile sides;
    region.for_each_piece(chunk_elements, region.columns, [&](const Region& piece) {
      systems_.sides.read(piece, sides);
      for (int64_t j = 0; j < piece.columns; ++j) {
        for (int64_t i = 0; i < piece.rows; ++i) {
          if (!is_finite(sides.get(i, j))) has_nonfinite[j] = true;
        }
      }
    });
    return has_nonfinite;
  }

  void compare_systems(const Region& region, Tally& tally) const {
    const int64_t order = systems_.order();
    const bool lower = systems_.is_lower();
    const auto has_nonfinite = find_nonfinite_sides(region);
    std::vector<Unknown> unknowns(kept_ * region.columns);  // of each system the latest, by their row modulo `kept_`
    Tile rows;
    Tile sides;
    Tile solved;
    constexpr int64_t height = 16;
    for (int64_t done = 0; done < order; done += height) {
      const int64_t count = std::min(height, order - done);
      const Region block{lower ? done : order - done - count, region.column, count, region.columns};
      const Region stored = rows_.trim({0, block.row, order, count});
      rows_.read(stored, rows);
      systems_.sides.read(block, sides);
      solution_.read(block, solved);
      for (int64_t j = 0; j < region.columns; ++j) {
        for (int64_t step = 0; step < count; ++step) {
          const int64_t i = lower ? step : count - 1 - step;
          const int64_t row = block.row + i;
          const Row coefficients{&rows, i * stored.rows - stored.row};
          const auto [expected, bound] = solve_for(row, coefficients, sides.get(i, j), &unknowns[j * kept_]);
          const Scalar got = solved.get(i, j);
          if (tally.accept(got, expected, bound)) continue;
          if (has_nonfinite[j] && (std::isnan(got.real()) || std::isnan(got.imag()))) {
            if (is_finite(expected)) tally.excuse(trait::zero_times_infinity);
          } else if (!has_nonfinite[j] || is_finite(expected) || is_finite(got)) {
            // Otherwise, whether Inf meets Inf of the other sign depends on the order.
            solution_.compare(tally, row, region.column + j, got, expected, bound);
          }
        }
      }
    }
  }

  struct Row {
    const Tile* tile;
    int64_t origin;  // where column 0 would be
  };

  // Returns the unknown of this row, and its bound.
  std::pair<std::complex<Wide>, double> solve_for(int64_t row, Row coefficients, Scalar side, Unknown* unknowns) const {
    const Extent& extent = systems_.triangle.extent();
    const std::complex<Wide> scaled = times<Wide>(systems_.alpha, side);
    Wide real = scaled.real();
    Wide imaginary = is_complex ? scaled.imag() : 0;
    double size = one_norm(systems_.alpha) * one_norm(side);
    double reach = 0;
    const double* real_parts = coefficients.tile->data(0);
    const double* imaginary_parts = coefficients.tile->data(is_complex ? 1 : 0);
    const int64_t end = systems_.is_lower() ? row : extent.end_in(row);
    for (int64_t j = systems_.is_lower() ? extent.first_in(row) : row + 1; j < end; ++j) {
      const Unknown& known = unknowns[j & (kept_ - 1)];
      const double along = real_parts[coefficients.origin + j];
      double magnitude = std::abs(along);
      if constexpr (is_complex) {
        const double across = imaginary_parts[coefficients.origin + j];
        real -= along * known.real - across * known.imaginary;
        imaginary -= along * known.imaginary + across * known.real;
        magnitude += std::abs(across);
      } else {
        real -= along * known.real;
      }
      size += magnitude * known.size;
      reach += magnitude * known.reach;
    }
    const Scalar diagonal = coefficients.tile->get(coefficients.origin + row);
    const std::complex<Wide> divisor(diagonal.real(), diagonal.imag());
    const std::complex<Wide> expected = times<Wide>(std::conj(diagonal), {real, imaginary}) /
                                        (divisor.real() * divisor.real() + divisor.imag() * divisor.imag());
    const double least_diagonal = std::max(std::abs(diagonal.real()), std::abs(diagonal.imag()));
    size /= least_diagonal;
    reach = size + reach / least_diagonal;
    unknowns[row & (kept_ - 1)] = {expected.real(), expected.imag(), size, reach};
    const double underflows =
        (1 + one_norm(systems_.alpha)) * (1 + 1 / least_diagonal) * (static_cast<double>(longest_) + 2) * 32;
    return {expected, tolerance_.rounding(reach, reach) + tolerance_.lost_in_underflow * underflows};
  }

  Systems systems_;
  Solution solution_;
  SolveTolerance tolerance_;
  MatrixView rows_;  // the triangle, with each row in a column
  int64_t longest_;
  int64_t kept_;
};

}  // namespace

Tally compare_with_substitution(const Systems& systems, const Solution& solution, const SolveTolerance& tolerance,
                                std::span<const Region> regions) {
  const auto compare = [&]<class Wide>(Wide) {
    return systems.type().is_complex() ? Substitution<Wide, true>(systems, solution, tolerance).compare(regions)
                                       : Substitution<Wide, false>(systems, solution, tolerance).compare(regions);
  };
  return systems.type().part_bytes < sizeof(double) ? compare(0.0) : compare(0.0L);
}

}  // namespace ksweep

#include "families/common/product/screen.hpp"

#include <cmath>
#include <set>

#include "families/common/chunks.hpp"
#include "families/common/product/column_groups.hpp"

namespace ksweep {
namespace {

constexpr int64_t tile_side = 256;

int64_t blocks_in(int64_t count) { return (count + screen_block - 1) / screen_block; }

// Of |re| + |im| among an operand's finite elements.
struct Moments {
  double mean = 0;
  double evenness = 0;  // the squared mean over the mean square: 1 if all are equal
};

// The first elements stand for all, which were drawn in the same way.
Moments moments_of(const Elements& operand) {
  const int64_t count = std::min<int64_t>(operand.count(), 1 << 15);
  std::vector<double> sizes;
  sizes.reserve(count);
  for_each_chunk(operand, 0, count, [&](int64_t /*at*/, int64_t length, const double* parts) {
    for (int64_t i = 0; i < length; ++i) {
      const double size = operand.type->is_complex() ? one_norm({parts[2 * i], parts[2 * i + 1]}) : one_norm(parts[i]);
      sizes.push_back(std::isfinite(size) ? size : 0);
    }
  });
  const double largest = *std::ranges::max_element(sizes);
  if (largest == 0) return {};
  double sum = 0;
  double squares = 0;
  for (const double size : sizes) {
    sum += size / largest;
    squares += size / largest * (size / largest);
  }
  return {sum / static_cast<double>(count) * largest, sum * sum / squares / static_cast<double>(count)};
}

// A sum of independent terms that are not negative falls below the share f of its mean with a probability of at most
// exp(-m·(1 - f + f·ln f)), where m is their number times their evenness (Bennett's inequality). This is the share for
// which that is exp(-12). An element below it would also need its error half cancelled to be missed.
double least_share_of_mean(double even_terms) {
  double share = 0;
  for (double step = 0.5; step > 1e-3; step /= 2) {  // NOLINT(clang-analyzer-security.FloatLoopCounter)
    const double next = share + step;
    if (even_terms * (1 - next + next * std::log(next)) >= 12) share = next;
  }
  return share;
}

// What is known of the sum of the magnitudes of an element's products, without computing it.
class MagnitudeModel {
 public:
  explicit MagnitudeModel(const EquationView& equation) {
    for (const auto& [term, left, right] : equation.terms) {
      if (!right || !term->is_active()) continue;
      const Moments one = moments_of(left->operand());
      const Moments other = moments_of(right->operand());
      products_.push_back({one.mean * other.mean * one_norm(term->scalar), one.evenness * other.evenness});
    }
  }

  // These take the number of terms in each product.
  double mean(int64_t terms) const {
    double sum = 0;
    for (const Moments& product : products_) sum += static_cast<double>(terms) * product.mean;
    return sum;
  }
  double least(int64_t terms) const {
    const auto count = static_cast<double>(terms);
    double sum = 0;
    for (const Moments& product : products_)
      sum += count * product.mean * least_share_of_mean(count * product.evenness);
    return sum;
  }

 private:
  std::vector<Moments> products_;
};

// Only a left factor may be triangular, and an output only lower triangular.
class Screen {
 public:
  Screen(EquationView equation, const ElementBound& bound)
      : equation_(std::move(equation)), bound_(bound), model_(equation_), output_(equation_.output.extent()) {
    for (const TermView& term : equation_.terms) {
      if (term.right) left_ = &*term.left;
    }
  }

  int64_t widest_group(const ElementType& sums) const {
    const int64_t terms = left_->extent().columns / (is_full(left_->extent()) ? 1 : 2);
    // Added one by one, the products of ksweep's data err by this many times u times their magnitudes' sum.
    constexpr double honest_deviation = 0.85;
    // In double precision the screen errs likewise, in each piece of its sums.
    const double own_share = sums.part_bytes < sizeof(double) ? 0 : double{tile_side} / static_cast<double>(terms + 1);
    const double deviation = honest_deviation * std::sqrt(1 + own_share);
    return ColumnGroups::widest_for(bound_(model_.least(terms), 0) / model_.mean(terms) / sums.unit_roundoff() /
                                    deviation);
  }

  Screened run(int64_t group_width, bool has_nonfinite_input) {
    if (has_nonfinite_input) leave_out_nonfinite_columns();
    std::vector<char> is_suspect(blocks_in(output_.rows));
    // These limit the memory for the sums.
    const int64_t most_columns = blocks_in(group_width * std::max<int64_t>(group_width, 128)) * screen_block;
    constexpr int64_t most_rows = 4096;
    for (int64_t first = 0; first < output_.columns; first += most_columns) {
      const ColumnGroups groups(first, std::min(output_.columns, first + most_columns), group_width, left_out_);
      // Each thread reads all of the right factor, which is only worth it for many rows.
      const int64_t shares = (output_.rows + tile_side - 1) / tile_side;
      in_parallel(shares, output_.rows * left_->extent().columns, [&](int64_t begin, int64_t end) {
        const int64_t row = begin * tile_side;
        const Region own{row, first, std::min(output_.rows, end * tile_side) - row, groups.end() - first};
        own.for_each_piece(most_rows, own.columns, [&](const Region& rows) { mark(rows, groups, is_suspect); });
      });
    }
    return regions_of(is_suspect);
  }

  static bool is_full(const Extent& extent) { return std::min(extent.below, extent.above) == unbounded; }

 private:
  // Inf or NaN in a column of a right factor would make every row suspect.
  void leave_out_nonfinite_columns() {
    Tile tile;
    Tile sizes;
    for (const TermView& term : equation_.terms) {
      if (!term.right || magnitude_range(term.right->operand()).is_all_finite) continue;
      term.right->whole().for_each_piece(4 * tile_side, screen_block, [&](const Region& region) {
        term.right->read(region, tile);
        sizes.assign_magnitudes(tile);
        if (!magnitude_range(sizes.data(), sizes.count(), false).is_all_finite)
          left_out_.insert(region.column / screen_block);
      });
    }
  }

  // Calls visit(Region) on blocks of rows, with those of the region's columns that they all have. For a triangle these
  // stop short of the diagonal block.
  template <class Visit>
  void for_each_rectangle(const Region& region, Visit visit) const {
    if (is_full(output_)) return visit(region);
    region.for_each_piece(screen_block, region.columns, [&](Region rows) {
      rows.columns = std::min(rows.row, rows.end_column()) - rows.column;
      if (rows.columns > 0) visit(rows);
    });
  }

  // sums += scalar * left * (right * weights)
  void project_product(const TermView& term, const Region& region, const ColumnGroups& groups, const Tile& sums) const {
    Tile grouped;
    Tile left;
    Tile right;
    const Region factor{region.row, 0, region.rows, term.left->extent().columns};
    factor.for_each_piece(region.rows, tile_side, [&](const Region& strip) {
      grouped.assign_zeros(strip.columns, groups.count(), sums.parts());
      int64_t grouped_end = groups.first();
      // Lower pieces of a triangle have fewer of its zeros.
      const int64_t height = is_full(term.left->extent()) ? tile_side : tile_side / 4;
      strip.for_each_piece(height, tile_side, [&](const Region& whole_piece) {
        const Region piece = term.left->trim(whole_piece);
        if (piece.rows == 0) return;
        term.left->read(piece, left);
        for_each_rectangle({piece.row, region.column, piece.rows, region.columns}, [&](const Region& rows) {
          const Region more{strip.column, grouped_end, strip.columns, rows.end_column() - grouped_end};
          more.for_each_piece(tile_side, tile_side / 2, [&](const Region& columns) {
            term.right->read(columns, right);
            groups.add(right, columns.column, term.term->scalar, grouped, 0);
          });
          grouped_end = rows.end_column();
          for_each_real_product(sums.parts(), [&](int one, int other, int to, double sign) {
            add_product(left.plane(one).part(rows.row - piece.row, 0, rows.rows, piece.columns),
                        grouped.plane(other).part(piece.column - strip.column, 0, piece.columns, sums.columns()),
                        sums.plane(to).part(rows.row - region.row, 0, rows.rows, sums.columns()), sign);
          });
        });
      });
    });
  }

  // sums -= (output - the terms that are no products) * weights
  void project_rest(const Region& region, const ColumnGroups& groups, const Tile& sums) const {
    Tile rest;
    Tile summand;
    const auto project = [&](const Region& piece) {
      equation_.output.read(piece, rest);
      for (const TermView& term : equation_.terms) {
        if (term.right) continue;
        term.left->read(piece, summand);
        const Scalar scalar = term.term->scalar;
        for_each_real_product(rest.parts(), [&](int of_scalar, int from, int to, double sign) {
          const double factor = -sign * (of_scalar == 0 ? scalar.real() : scalar.imag());
          add_multiple(rest.count(), factor, summand.data(from), rest.data(to));
        });
      }
      groups.add(rest, piece.column, -1, sums, piece.row - region.row);
    };
    region.for_each_piece(tile_side, region.columns, [&](const Region& rows) {
      // The columns that all of these rows have are taken together, in longer pieces.
      const int64_t shared_end =
          is_full(output_) ? rows.end_column() : std::clamp(rows.row, rows.column, rows.end_column());
      Region{rows.row, rows.column, rows.rows, shared_end - rows.column}.for_each_piece(tile_side, tile_side / 4,
                                                                                        project);
      if (shared_end < rows.end_column())
        for_each_rectangle({rows.row, shared_end, rows.rows, rows.end_column() - shared_end}, project);
    });
  }

  // Of the rows in a block, without a unit diagonal's.
  int64_t fewest_terms(const Region& rows) const {
    const auto terms_in = [&](int64_t row) { return left_->extent().end_in(row) - left_->extent().first_in(row) - 1; };
    return std::min(terms_in(rows.row), terms_in(rows.end_row() - 1));
  }

  void mark(const Region& region, const ColumnGroups& groups, std::vector<char>& is_suspect) const {
    Tile sums;
    sums.assign_zeros(region.rows, groups.count(), equation_.output.operand().type->parts);
    for (const TermView& term : equation_.terms) {
      if (term.right) project_product(term, region, groups, sums);
    }
    project_rest(region, groups, sums);
    Region{region.row, 0, region.rows, sums.columns()}.for_each_piece(
        screen_block, sums.columns(), [&](const Region& rows) {
          const double limit = bound_(model_.least(fewest_terms(rows)), 0) / 2;
          bool holds = std::isfinite(limit);
          for (int part = 0; part < sums.parts(); ++part) {
            for (int64_t j = 0; j < rows.columns; ++j) {
              const auto range = magnitude_range(&sums.plane(part)(rows.row - region.row, j), rows.rows, false);
              holds &= range.is_all_finite && range.largest <= limit;
            }
          }
          if (!holds) is_suspect[rows.row / screen_block] = 1;
        });
  }

  Screened regions_of(const std::vector<char>& is_suspect) const {
    Screened result;
    auto& suspects = result.suspects;
    // A triangle's diagonal blocks were not screened. In a full output, a few of them are the sample.
    const int64_t sample_step = is_full(output_) ? blocks_in(std::min(output_.rows, output_.columns)) / 8 + 1 : 1;
    equation_.output.whole().for_each_piece(screen_block, output_.columns, [&](const Region& rows) {
      const int64_t block = rows.row / screen_block;
      if (is_suspect[block] != 0) {
        const bool continues = block > 0 && is_suspect[block - 1] != 0;
        continues ? void(suspects.back().rows += rows.rows) : suspects.push_back(rows);
        return;
      }
      std::set<int64_t> blocks = left_out_;
      if (block % sample_step == 0) blocks.insert(block);
      int64_t cleared = equation_.output.trim(rows).columns;
      for (const int64_t other : blocks) {
        const int64_t columns = std::min(screen_block, output_.columns - other * screen_block);
        if (columns > 0) suspects.push_back({rows.row, other * screen_block, rows.rows, columns});
        cleared -= std::clamp<int64_t>(columns, 0, cleared);
      }
      const double typical = bound_(model_.mean(fewest_terms(rows)), 0);
      result.squared_bounds += static_cast<double>(cleared * rows.rows) * typical * typical;
    });
    for (Region& region : suspects) region = equation_.is_transposed ? region.transpose() : region;
    return result;
  }

  EquationView equation_;
  ElementBound bound_;
  MagnitudeModel model_;
  Extent output_;
  const MatrixView* left_ = nullptr;  // all the products have the same sizes
  std::set<int64_t> left_out_;        // blocks of columns
};

}  // namespace

std::optional<Screened> screen(const EquationView& equation, const Tolerance& tolerance, const ElementBound& bound) {
  constexpr int64_t fewest_lines = 2 * screen_block;
  constexpr double fewest_terms = 256;
  constexpr int64_t narrowest_group = 3;
  const Extent& output = equation.output.extent();
  if (!tolerance.has_random_inputs || bound.has_other_rounding() || bound.length() < fewest_terms ||
      std::min(output.rows, output.columns) < fewest_lines)
    return std::nullopt;

  EquationView oriented = equation;
  bool transposes = Screen::is_full(output) ? !equation.output.is_by_columns() : output.below == 0;
  for (const TermView& term : equation.terms) {
    // What a scalar of 0 hides is for the reference to judge.
    if (!term.term->is_active() && term.right) return std::nullopt;
    if (term.right && !Screen::is_full(term.left->extent())) transposes = false;
    if (term.right && !Screen::is_full(term.right->extent())) transposes = true;
  }
  if (transposes) oriented.transpose();
  Screen rows(std::move(oriented), bound);
  const int64_t width = rows.widest_group(*tolerance.sums);
  if (width < narrowest_group) return std::nullopt;
  return rows.run(width, tolerance.has_nonfinite_input);
}

}  // namespace ksweep

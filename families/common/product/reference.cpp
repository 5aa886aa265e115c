#include "families/common/product/reference.hpp"

#include <limits>

#include "families/common/chunks.hpp"
#include "families/common/product/expected.hpp"
#include "families/common/tallies.hpp"
#include "families/common/traits.hpp"
#include "simd/vector_units.hpp"

namespace ksweep {
namespace {

// How far an expected value may be off.
struct Doubt {
  double fixed = 0;
  double share_of_bound = 0;
};

// Writes each element's error over its bound, or Inf unless it is within that in spite of the doubt. Returns the sum of
// the others' squared bounds.
KSWEEP_VECTORISED double write_errors(const Tile& got, const ExpectedTile& expected, const ElementBound bound_of,
                                      const Doubt doubt, int64_t begin, int64_t end, double* errors) {
  const int last = got.parts() - 1;
  const double* got_real = got.data(0);
  const double* got_imaginary = got.data(last);
  const double* real = expected.values.data(0);
  const double* imaginary = expected.values.data(last);
  const double* real_correction = expected.corrections.data(0);
  const double* imaginary_correction = expected.corrections.data(last);
  const double* magnitudes = expected.magnitudes.data();
  const double* lasting = expected.lasting.data();
  double squared_bounds = 0;
#pragma omp simd reduction(+ : squared_bounds)
  for (int64_t i = begin; i < end; ++i) {
    const double bound = bound_of(magnitudes[i], lasting[i]);
    const double one = std::abs(got_real[i] - real[i] - real_correction[i]);
    const double other = std::abs(got_imaginary[i] - imaginary[i] - imaginary_correction[i]);
    // Adding 0 times the rest makes NaN if any of that is not finite.
    const double distance = (one > other ? one : other) + 0 * (one + magnitudes[i] + bound);
    const double error = distance / (bound > 0 ? bound : 1);
    const bool holds = distance + doubt.fixed + doubt.share_of_bound * bound <= bound;
    errors[i] = holds ? error : std::numeric_limits<double>::infinity();
    squared_bounds += holds ? bound * bound : 0;
  }
  return squared_bounds;
}

const TermView* first_product(const EquationView& equation) {
  const auto found = std::ranges::find_if(equation.terms, [](const TermView& term) { return term.right.has_value(); });
  return found == equation.terms.end() ? nullptr : &*found;
}

// The size of the tiles, which only affects the speed.
struct Tiling {
  int64_t rows;
  int64_t columns;
  int64_t depth;
};

// Vector instructions run down the columns, so this also transposes the equation if that makes them longer or adjacent.
Tiling choose_tiling(EquationView& equation) {
  constexpr int64_t few = 16;
  constexpr int64_t side = 128;
  constexpr int64_t output_elements = 1024;         // where there is little to sum, the tiles fit the first cache
  constexpr int64_t factor_elements = side * side;  // and otherwise the second
  const Extent& output = equation.output.extent();
  if (std::min(output.rows, output.columns) < few ? output.rows < output.columns : !equation.output.is_by_columns())
    equation.transpose();
  const TermView* product = first_product(equation);
  const int64_t terms = product == nullptr ? 0 : product->left->extent().columns;
  if (terms < few) {
    const bool crosses = output.columns >= few && std::ranges::any_of(equation.terms, [](const TermView& term) {
                           return term.left && !term.right && !term.left->is_by_columns();
                         });
    if (crosses) return {side / 2, side / 2, few};
    const int64_t rows = std::min(output.rows, output_elements / std::min(output.columns, terms > 2 ? 4 : int64_t{1}));
    return {rows, output_elements / rows, few};
  }
  if (const int64_t band = product->left->extent().longest_row(); band < terms)
    return {std::clamp(band, few, side), side, side};
  if (output.columns > 1 || product->left->operand().shape.symmetry != Symmetry::none) return {side, side, side};
  // A matrix times a vector, in long pieces of the matrix's lines.
  if (product->left->is_by_columns() && output.rows >= few) {
    const int64_t rows = std::min(output.rows, output_elements);
    return {rows, 1, factor_elements / rows};
  }
  equation.transpose();
  const int64_t depth = std::min(terms, output_elements);
  return {1, factor_elements / depth, depth};
}

class Reference {
 public:
  Reference(EquationView equation, const Tolerance& tolerance, const ElementBound& bound)
      : equation_(std::move(equation)), tolerance_(tolerance), bound_(bound) {
    for (const TermView& term : equation_.terms) {
      has_implied_zeros_ |=
          term.right && !(term.left->operand().shape.is_full() && term.right->operand().shape.is_full());
    }
    // A term with the scalar 0 matters only where it hides Inf or NaN.
    std::erase_if(equation_.terms, [&](const TermView& term) {
      const auto is_finite = [&](const std::optional<MatrixView>& factor) {
        return !factor || tolerance.exact || magnitude_range(factor->operand()).is_all_finite;
      };
      return !term.term->is_active() && is_finite(term.left) && is_finite(term.right);
    });
    tiling_ = choose_tiling(equation_);
    // Pairs of doubles lose to underflow at most half of what the library may.
    if (needs_wider_than_double(tolerance)) doubt_ = bound(0, 0) / 2;
  }

  Tally compare(std::span<const Region> regions) const {
    std::vector<Region> tiles;
    int64_t elements = 0;
    for (const Region& given : regions) {
      const Region region = equation_.is_transposed ? given.transpose() : given;
      region.for_each_piece(tiling_.rows, tiling_.columns, [&](const Region& piece) {
        const Region tile = equation_.output.trim(piece);
        if (tile.rows > 0) tiles.push_back(tile);
        elements += tile.rows * tile.columns;
      });
    }
    const Extent& output = equation_.output.extent();
    const int64_t reuse = std::min({output.rows, output.columns, int64_t{16}});
    const int64_t work = saturating_product(elements, 1 + static_cast<int64_t>(bound_.length()) / reuse);
    const bool may_estimate = pays_to_estimate(elements);
    return tally_in_parallel(
        Tally(equation_.output.operand(), tolerance_.exact), std::ssize(tiles), work,
        [&](int64_t begin, int64_t end, Tally& tally) {
          Scratch scratch;
          for (int64_t i = begin; i < end; ++i) {
            constexpr int64_t sample_step = 16;  // these tiles give the record its `error`
            if (!may_estimate || i % sample_step == 0 || !clear_by_estimate(tiles[i], scratch, tally))
              compare_tile(tiles[i], scratch, tally);
          }
        });
  }

 private:
  struct Scratch {
    ExpectedTile expected;
    Tile got;
    Tile errors;
    std::vector<Expected> doubtful;
  };

  // Calls visit(begin, end) on the places of a tile that the output stores.
  template <class Visit>
  void for_each_stored_range(const Region& region, Visit visit) const {
    if (equation_.output.operand().shape.is_full()) return visit(int64_t{0}, region.rows * region.columns);
    for (int64_t j = 0; j < region.columns; ++j) {
      const Region stored = equation_.output.trim({region.row, region.column + j, region.rows, 1});
      const int64_t begin = stored.row - region.row + j * region.rows;
      visit(begin, begin + stored.rows);
    }
  }

  // Counts in the elements of this range that are plainly right, and returns whether all are.
  bool accept(const Scratch& scratch, int64_t begin, int64_t end, Tally& tally) const {
    const Tile& got = scratch.got;
    const auto is_equal = [&](int part) {
      return are_equal(end - begin, got.data(part) + begin, scratch.expected.values.data(part) + begin);
    };
    if (tolerance_.exact) return is_equal(0) && (got.parts() == 1 || is_equal(1));
    const double squared_bounds =
        write_errors(got, scratch.expected, bound_, {doubt_}, begin, end, scratch.errors.data());
    const MagnitudeRange errors = magnitude_range(scratch.errors.data() + begin, end - begin, false);
    tally.accept_all(errors.largest, squared_bounds);
    return errors.is_all_finite;
  }

  // Plain doubles are three times as fast as pairs of them. On random inputs and from this many terms on, half of a
  // bound is more than six standard deviations of their own rounding.
  bool pays_to_estimate(int64_t elements) const {
    constexpr double fewest_terms = 32;
    constexpr double fewest_products = 1 << 22;
    return needs_wider_than_double(tolerance_) && tolerance_.has_random_inputs && !tolerance_.errors_correlate &&
           bound_.length() >= fewest_terms && static_cast<double>(elements) * bound_.length() >= fewest_products;
  }

  // Counts in the tile and returns true, if all its elements are within half of their bounds of such an estimate.
  bool clear_by_estimate(const Region& region, Scratch& scratch, Tally& tally) const {
    scratch.expected.compute(equation_, tolerance_, region, tiling_.depth, false);
    equation_.output.read(region, scratch.got);
    scratch.errors.resize(region.rows, region.columns, 1);
    double squared_bounds = 0;
    bool holds = true;
    for_each_stored_range(region, [&](int64_t begin, int64_t end) {
      squared_bounds +=
          write_errors(scratch.got, scratch.expected, bound_, {0, 0.5}, begin, end, scratch.errors.data());
      holds &= magnitude_range(scratch.errors.data() + begin, end - begin, false).is_all_finite;
    });
    if (holds) tally.accept_all(0, squared_bounds);
    return holds;
  }

  void compare_tile(const Region& region, Scratch& scratch, Tally& tally) const {
    const ExpectedTile& expected = scratch.expected;
    const Tile& got = scratch.got;
    scratch.expected.compute(equation_, tolerance_, region, tiling_.depth, needs_wider_than_double(tolerance_));
    equation_.output.read(region, scratch.got);
    if (!tolerance_.exact) scratch.errors.resize(region.rows, region.columns, 1);
    scratch.doubtful.clear();
    for_each_stored_range(region, [&](int64_t begin, int64_t end) {
      if (accept(scratch, begin, end, tally)) return;
      for (int64_t at = begin; at < end; ++at) {
        if (tolerance_.exact ? got.get(at) == expected.values.get(at) : std::isfinite(scratch.errors.data()[at]))
          continue;
        Expected element{region.row + at % region.rows, region.column + at / region.rows};
        if (take_from_tile(expected, at, element)) {
          compare_element(got.get(at), element, tally);
        } else {
          scratch.doubtful.push_back(element);
        }
      }
    });
    if (scratch.doubtful.empty()) return;
    compute_singly(equation_, tolerance_, region, tiling_.depth, scratch.doubtful);
    for (const Expected& element : scratch.doubtful)
      compare_element(got.get(element.row - region.row, element.column - region.column), element, tally);
  }

  // Returns false, and takes nothing, unless the tile is sure of this element.
  bool take_from_tile(const ExpectedTile& tile, int64_t at, Expected& element) const {
    if (tolerance_.exact) {
      element.value = tile.values.get(at);
      return true;
    }
    const WideScalar value = WideScalar(tile.values.get(at)) + WideScalar(tile.corrections.get(at));
    const double magnitudes = tile.magnitudes.data()[at];
    const double lasting = tile.lasting.data()[at];
    constexpr double negligible = 0x1p-20;
    if (tolerance_.flushes_subnormals || !is_finite(value) || !std::isfinite(magnitudes + lasting) ||
        doubt_ > negligible * bound_(magnitudes, lasting))
      return false;
    element = {element.row, element.column, value, magnitudes, lasting};
    return true;
  }

  void compare_element(Scalar got, const Expected& expected, Tally& tally) const {
    if (tolerance_.reads_imaginary_diagonal && expected.row == expected.column && std::isnan(one_norm(got)))
      return tally.excuse(trait::reads_imaginary_diagonal);
    const double bound = bound_.needs_equality() ? 0 : bound_(expected.magnitudes, expected.lasting) + expected.flushed;
    if (!expected.skips_nonfinite && tally.accept(got, expected.value, bound)) return;
    if (!is_finite(got) && is_finite(expected.value) && bound_.may_overflow(expected.magnitudes)) return;
    if (excused(tally, got, expected)) return;
    const bool swaps = equation_.is_transposed;
    tally.compare(swaps ? expected.column : expected.row, swaps ? expected.row : expected.column, got, expected.value,
                  bound);
  }

  // Whether a trait explains a NaN, so that the element needs no comparing.
  bool excused(Tally& tally, Scalar got, const Expected& expected) const {
    const bool is_nan = std::isnan(got.real()) || std::isnan(got.imag());
    if (expected.skips_nonfinite && expected.multiplies_by_zero) {
      if (!is_nan) tally.excuse(trait::zero_scaling);
      return is_nan;
    }
    if (!is_nan || relative_error(got, expected.value, 0, equation_.output.operand().type->is_complex()) == 0)
      return false;
    const bool spreads = has_implied_zeros_ && tolerance_.has_nonfinite_input;
    if (expected.skips_nonfinite) {
      tally.excuse(trait::zero_alpha);
    } else if (spreads) {
      tally.excuse(trait::zero_times_infinity);
    }
    return expected.skips_nonfinite || spreads;
  }

  EquationView equation_;
  Tolerance tolerance_;
  ElementBound bound_;
  Tiling tiling_{};
  double doubt_ = 0;
  bool has_implied_zeros_ = false;
};

}  // namespace

Tally compare_with_reference(EquationView equation, const Tolerance& tolerance, const ElementBound& bound,
                             std::span<const Region> regions) {
  if (equation.output.operand().count() == 0) return {equation.output.operand(), tolerance.exact};
  return Reference(std::move(equation), tolerance, bound).compare(regions);
}

}  // namespace ksweep

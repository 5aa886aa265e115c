#include "families/common/solve/exact_triangle.hpp"

#include <cmath>
#include <utility>

#include "families/common/product/inputs.hpp"
#include "families/common/tallies.hpp"
#include "simd/vector_units.hpp"

namespace ksweep {
namespace {

using Scales = std::vector<float>;

// A blocked solve may take the solved part times 1 / alpha from the rest, and so scale B only once.
bool has_exact_reciprocal(Scalar alpha) {
  int exponent = 0;
  return std::frexp(std::norm(alpha), &exponent) == 0.5;
}

// These let one text serve real and complex numbers. std::complex would look for infinities in each product.
double product_of(double left, double right) { return left * right; }
Scalar product_of(Scalar left, Scalar right) {
  return {left.real() * right.real() - left.imag() * right.imag(),
          left.real() * right.imag() + left.imag() * right.real()};
}
template <class Number>
Number number_of(Scalar value) {
  if constexpr (std::is_same_v<Number, double>) {
    return value.real();
  } else {
    return value;
  }
}
template <class Number>
Number number_at(const Scales& parts, int64_t i) {
  return number_of<Number>(std::is_same_v<Number, double> ? Scalar(parts[i]) : Scalar(parts[2 * i], parts[2 * i + 1]));
}
// Of a unit times 1 or 2, with no division or branch.
template <class Number>
Number reciprocal_of(Number value) {
  return number_of<Number>(std::conj(value)) * (1.75 - 0.75 * one_norm(value));
}

// Multiplies each row by factor_of(row).
template <class Number, class FactorOf>
KSWEEP_VECTORISED void multiply_rows(const Tile& tile, FactorOf factor_of) {
  const int64_t rows = tile.rows();
  for (int64_t j = 0; j < tile.columns(); ++j) {
    double* real = tile.plane(0).column(j);
    double* imaginary = tile.plane(tile.parts() - 1).column(j);
    for (int64_t i = 0; i < rows; ++i) {
      const Number value = product_of(factor_of(i), number_of<Number>({real[i], imaginary[i]}));
      if constexpr (!std::is_same_v<Number, double>) imaginary[i] = value.imag();
      real[i] = std::real(value);
    }
  }
}

// Calls visit(first, step) on each part of each column. It goes in the order in which substitution finds the unknowns.
template <class Visit>
void for_each_column(const Tile& tile, bool is_lower, Visit visit) {
  for (int part = 0; part < tile.parts() && tile.rows() > 0; ++part) {
    for (int64_t j = 0; j < tile.columns(); ++j)
      visit(tile.plane(part).column(j) + (is_lower ? 0 : tile.rows() - 1), int64_t{is_lower ? 1 : -1});
  }
}

// Multiplies by a band of ones: each element becomes the sum of the `band` that end with it.
void sum_windows(const Tile& tile, bool is_lower, int64_t band) {
  for_each_column(tile, is_lower, [band, rows = tile.rows()](double* x, int64_t step) {
    for (int64_t i = rows - 1; i >= band; --i) x[i * step] -= x[(i - band) * step];
    double sum = 0;
    for (int64_t i = 0; i < rows; ++i) x[i * step] = sum += x[i * step];
  });
}

void undo_windows(const Tile& tile, bool is_lower, int64_t band) {
  for_each_column(tile, is_lower, [band, rows = tile.rows()](double* x, int64_t step) {
    double before = 0;
    for (int64_t i = 0; i < rows; ++i) {
      const double window = x[i * step];
      x[i * step] = window - std::exchange(before, window);
    }
    for (int64_t i = band; i < rows; ++i) x[i * step] += x[(i - band) * step];
  });
}

// Whole systems, as many as stay in the cache.
int64_t systems_per_tile(const Systems& systems) {
  const int64_t order = std::max<int64_t>(1, systems.order());
  return std::max({int64_t{1}, (1 << 15) / order, std::min<int64_t>(32, (1 << 19) / order)});
}

template <class Number>
void fill_scaled_ones(const Systems& systems, const Factor& factor, int64_t limit, DataSource& source, Scales& p,
                      Scales& q) {
  const Elements& a = systems.triangle.operand();
  const int64_t order = systems.order();
  const int parts = a.type->parts;
  RandomStream& rng = source.rng();
  const auto unit = [&] {
    const Scalar sign = rng.one_in(2) ? 1 : -1;
    return number_of<Number>(parts == 2 && rng.one_in(2) ? sign * Scalar(0, 1) : sign);
  };
  const auto set = [](auto* to, Number value) {
    to[0] = static_cast<float>(std::real(value));
    if constexpr (!std::is_same_v<Number, double>) to[1] = static_cast<float>(value.imag());
  };
  p.resize(order * parts);
  q.resize(order * parts);
  for (int64_t i = 0; i < order; ++i) {
    const Number turn = unit();
    Number diagonal = 1;
    while (!a.shape.unit_diagonal && diagonal == 1.0) diagonal = rng.one_in(2) ? unit() : 2.0 * unit();
    set(&q[i * parts], turn);
    set(&p[i * parts], product_of(diagonal, number_of<Number>(std::conj(turn))));
  }

  const auto& along = systems.triangle.is_by_columns() ? p : q;
  const auto& across = systems.triangle.is_by_columns() ? q : p;
  in_parallel(order, a.count(), [&](int64_t begin, int64_t end) {
    Chunk values;  // NOLINT(cppcoreguidelines-pro-type-member-init): written before use
    a.shape.for_each_line(begin, end, [&](const Line& line) {
      const auto scale = number_at<Number>(across, line.index);
      for (int64_t done = 0; done < line.count; done += chunk_elements) {
        const int64_t count = std::min(chunk_elements, line.count - done);
        for (int64_t i = 0; i < count; ++i) {
          const Number value = product_of(number_at<Number>(along, line.first + done + i), scale);
          set(&values[i * parts], factor.conjugated ? number_of<Number>(std::conj(value)) : value);
        }
        a.write(line.at + done, count, values.data());
      }
    });
  });

  source.fill_integers(systems.sides.operand(), limit);
  const int64_t band = systems.triangle.extent().longest_row();
  in_parallel(systems.count(), systems.sides.operand().count(), [&](int64_t begin, int64_t end) {
    Tile tile;
    Region{0, begin, order, end - begin}.for_each_piece(order, systems_per_tile(systems), [&](const Region& region) {
      systems.sides.read(region, tile);
      multiply_rows<Number>(tile, [&](int64_t i) { return number_at<Number>(q, i); });
      sum_windows(tile, systems.is_lower(), band);
      multiply_rows<Number>(tile, [&](int64_t i) { return number_at<Number>(p, i); });
      systems.sides.write(region, tile);
    });
  });
}

// X is not kept, since the same running sums give it back from B.
template <class Number>
Verdict check_scaled_ones(const Systems& systems, const Solution& solution, const Scales& p, const Scales& q) {
  const int64_t order = systems.order();
  const int64_t band = systems.triangle.extent().longest_row();
  const auto alpha = number_of<Number>(systems.alpha);
  const int64_t width = systems_per_tile(systems);
  const auto compare = [&](int64_t begin, int64_t end, Tally& tally) {
    Tile tile;
    Tile got;
    const Region all{0, begin * width, order, std::min(end * width, systems.count()) - begin * width};
    all.for_each_piece(order, width, [&](const Region& region) {
      systems.sides.read(region, tile);
      multiply_rows<Number>(tile, [&](int64_t i) { return reciprocal_of(number_at<Number>(p, i)); });
      undo_windows(tile, systems.is_lower(), band);
      multiply_rows<Number>(
          tile, [&, alpha](int64_t i) { return product_of(alpha, reciprocal_of(number_at<Number>(q, i))); });
      region.for_each_piece(1 << 16, width, [&](const Region& piece) {
        solution.read(piece, got);
        for (int64_t j = 0; j < piece.columns; ++j) {
          const auto is_equal = [&](int part) {
            return are_equal(piece.rows, got.plane(part).column(j), &tile.plane(part)(piece.row, j));
          };
          if (is_equal(0) && (got.parts() == 1 || is_equal(1))) continue;
          for (int64_t i = 0; i < piece.rows; ++i) {
            const Scalar expected = tile.get(piece.row + i, j);
            if (got.get(i, j) != expected)
              solution.compare(tally, piece.row + i, piece.column + j, got.get(i, j), expected, 0);
          }
        }
      });
    });
  };
  const Elements& x = solution.operand();
  return tally_in_parallel(Tally(x, true), (systems.count() + width - 1) / width, x.count(), compare).verdict();
}

}  // namespace

bool ExactTriangle::fill(const Systems& systems, const Factor& factor, DataSource& source) {
  const ElementType& type = systems.type();
  const auto grain = common_grain({&systems.alpha, 1}, type.digits);
  if (!grain || !has_exact_reciprocal(systems.alpha)) return false;
  constexpr int64_t largest_inverted_block = 4096;
  const auto length = static_cast<double>(std::clamp<int64_t>(
      systems.triangle.extent().longest_row() + largest_inverted_block, 1, std::max<int64_t>(systems.order(), 1)));
  // B and the sum taken from it each reach length * 2 * X; dividing by the diagonal first takes one bit more.
  const double room = std::ldexp(1.0, type.digits - 2) / (8 * length * type.parts * grain->weight_of(systems.alpha));
  if (room < 1) return false;
  const auto limit = static_cast<int64_t>(room);
  type.is_complex() ? fill_scaled_ones<Scalar>(systems, factor, limit, source, p_, q_)
                    : fill_scaled_ones<double>(systems, factor, limit, source, p_, q_);
  return true;
}

Verdict ExactTriangle::check(const Systems& systems, const Solution& solution) const {
  return systems.type().is_complex() ? check_scaled_ones<Scalar>(systems, solution, p_, q_)
                                     : check_scaled_ones<double>(systems, solution, p_, q_);
}

}  // namespace ksweep

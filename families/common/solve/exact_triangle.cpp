#include "families/common/solve/exact_triangle.hpp"

#include <cmath>

#include "families/common/product/inputs.hpp"
#include "families/common/tallies.hpp"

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
// Of a unit times 1 or 2.
template <class Number>
Number reciprocal_of(Number value) {
  return number_of<Number>(std::conj(value)) * (one_norm(value) == 1 ? 1 : 0.25);
}

// One column of a tile, numbered in the order in which substitution finds the unknowns.
template <class Number>
class Unknowns {
 public:
  Unknowns(const Tile& tile, int64_t column, bool is_lower)
      : real_(tile.plane(0).column(column)),
        imaginary_(tile.plane(tile.parts() - 1).column(column)),
        first_(is_lower ? 0 : tile.rows() - 1),
        step_(is_lower ? 1 : -1) {}

  int64_t row(int64_t number) const { return first_ + number * step_; }
  Number get(int64_t number) const { return number_of<Number>({real_[row(number)], imaginary_[row(number)]}); }
  void set(int64_t number, Number value) const {
    if constexpr (!std::is_same_v<Number, double>) imaginary_[row(number)] = value.imag();
    real_[row(number)] = std::real(value);
  }

 private:
  double* real_;
  double* imaginary_;
  int64_t first_;
  int64_t step_;
};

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
      for (int64_t j = 0; j < region.columns; ++j) {
        // From the last row back, so that each side can take the place of its unknown.
        const Unknowns<Number> x(tile, j, systems.is_lower());
        const auto term = [&](int64_t i) { return product_of(number_at<Number>(q, x.row(i)), x.get(i)); };
        Number window = 0;
        for (int64_t i = order - band; i < order; ++i) window += term(i);
        for (int64_t i = order - 1; i >= 0; --i) {
          const Number side = product_of(number_at<Number>(p, x.row(i)), window);
          window -= term(i);
          if (i >= band) window += term(i - band);
          x.set(i, side);
        }
      }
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
      for (int64_t j = 0; j < region.columns; ++j) {
        const Unknowns<Number> x(tile, j, systems.is_lower());
        Number known = 0;  // the sum of q times x over the row, without its diagonal
        for (int64_t i = 0; i < order; ++i) {
          const Number window = product_of(x.get(i), reciprocal_of(number_at<Number>(p, x.row(i))));
          x.set(i, product_of(window - known, number_of<Number>(std::conj(number_at<Number>(q, x.row(i))))));
          known = window;
          if (const int64_t gone = i + 1 - band; gone >= 0)
            known -= product_of(number_at<Number>(q, x.row(gone)), x.get(gone));
        }
      }
      region.for_each_piece(1 << 16, width, [&](const Region& piece) {
        solution.read(piece, got);
        for (int64_t j = 0; j < piece.columns; ++j) {
          const Unknowns<Number> x(tile, j, true);
          const Unknowns<Number> given(got, j, true);
          for (int64_t i = 0; i < piece.rows; ++i) {
            const Number expected = product_of(alpha, x.get(piece.row + i));
            if (given.get(i) != expected)
              solution.compare(tally, piece.row + i, piece.column + j, given.get(i), Scalar(expected), 0);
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

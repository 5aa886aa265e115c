#include "families/tensor/folded_inputs.hpp"

#include "families/common/product/cancellation.hpp"
#include "families/tensor/values.hpp"
#include "operands/tensor_layout.hpp"

namespace ksweep::tensor {
namespace {

// Edges are where kernels go wrong.
int64_t telling_row(int64_t rows, RandomStream& rng) {
  return rng.one_in(4) ? rows - 1 : rng.one_in(6) ? 0 : rng.between(0, rows - 1);
}

// Long columns of random values would all have much the same extremes. So each gets a largest and a smallest element of
// its own, from half of `top` up to it. Some get one sign only, which shows a fold that starts from 0.
void single_out_extremes(const Elements& tensor, double top, bool are_integers, RandomStream& rng) {
  const auto [rows, columns] = std::pair(tensor.shape.rows, tensor.shape.columns);
  const auto whole = [&](double value) { return are_integers ? std::trunc(value) : value; };
  const uint64_t key = rng.next();
  const auto sign_in = [&](int64_t column) { return (key + static_cast<uint64_t>(column)) % 8; };
  constexpr int64_t fewest_rows = 8;
  const double scale = rows < fewest_rows ? 1 : 0.5;
  tensor.transform([&](int64_t, int64_t column, Scalar value) {
    const double part = whole(value.real() * scale);
    const double away_from_zero = std::abs(part) + (are_integers && part == 0 ? 1 : 0);
    return sign_in(column) == 0 ? away_from_zero : sign_in(column) == 1 ? -away_from_zero : part;
  });
  for (int64_t column = 0; column < columns && rows >= fewest_rows; ++column) {
    for (const double sign : {1.0, -1.0}) {
      if (sign_in(column) == (sign > 0 ? 1 : 0)) continue;
      tensor.set(column * rows + telling_row(rows, rng), whole(sign * top * (0.75 + signed_fraction(rng) / 4)));
    }
  }
}

// Factors that the operator turns into 1 or -1, and in each column up to `count` others from `draw`.
template <class Draw>
void fill_factors(Unary op, const Elements& tensor, int64_t count, DataSource& source, Draw draw) {
  const bool has_signs = is_exact(op) && op != Unary::relu;
  const double one = facts_of(op).one_at;
  RandomStream& rng = source.rng();
  source.fill_integers(tensor, 1);
  if (!has_signs) tensor.transform([&](auto...) { return one; });
  const int64_t rows = tensor.shape.rows;
  for (int64_t column = 0; column < tensor.shape.columns; ++column) {
    for (int64_t i = 0; i < std::min(count, rows); ++i) {
      const int64_t row = count >= rows ? i : telling_row(rows, rng);
      const double factor = draw(rng);
      tensor.set(column * rows + row, has_signs ? factor * random_sign(rng) : factor);
    }
  }
}

void fill_integer_factors(Unary op, const Elements& tensor, double room, double widest, DataSource& source) {
  // Where elements share places, any factor may be met many times.
  const int64_t rows = tensor.shape.rows;
  const int64_t count = tensor.tensor->overlaps() ? rows : std::min(rows, source.rng().between(1, 3));
  const double root = std::floor(std::pow(room, 1 / static_cast<double>(count)) * (1 - 0x1p-40));
  const auto limit = static_cast<int64_t>(std::clamp(root, 1.0, widest));
  fill_factors(op, tensor, count, source,
               [&](RandomStream& rng) { return static_cast<double>(rng.between(limit / 2 + 1, limit)); });
}

bool fill_integer_terms(const Fold& fold, const Elements& tensor, double room, double widest, DataSource& source) {
  const int64_t rows = tensor.shape.rows;
  const bool overlaps = tensor.tensor->overlaps();
  const double period = std::ceil(static_cast<double>(rows) / room);
  if (period > 1 && overlaps) return false;
  const double nonzeros = std::ceil(static_cast<double>(rows) / period);
  source.fill_integers(tensor, static_cast<int64_t>(std::min(widest, room / nonzeros)));
  source.thin(tensor, static_cast<int64_t>(period));
  const double large =
      is_linear(fold.op) && !overlaps ? cancelling_term(*fold.types.data, *fold.types.compute, rows) : 0;
  for (int64_t column = 0; column < tensor.shape.columns && large != 0; ++column) {
    const double term = large * random_sign(source.rng());
    tensor.set(column * rows, term);
    tensor.set(column * rows + rows - 1, -term);
  }
  return true;
}

double widest_integer(const Fold& fold) {
  return std::ldexp(1.0, fold.types.data->digits - (makes_integers(fold.op) ? 2 : 0)) - 1;
}

}  // namespace

bool fill_for_exact_folds(const Fold& fold, const Elements& tensor, double room, DataSource& source) {
  room = std::floor(room);
  if (room < 3) return false;
  const double widest = std::min(room, widest_integer(fold));
  if (fold.join == Binary::add) {
    if (!fill_integer_terms(fold, tensor, room, widest, source)) return false;
  } else if (fold.join == Binary::mul) {
    fill_integer_factors(fold.op, tensor, room, widest, source);
  } else {
    source.fill_integers(tensor, static_cast<int64_t>(widest));
    single_out_extremes(tensor, widest, true, source.rng());
  }
  add_fractions(fold.op, tensor, source.rng());
  return true;
}

void fill_for_inexact_folds(const Fold& fold, const Elements& tensor, int exponent, DataSource& source) {
  const int64_t rows = tensor.shape.rows;
  if (fold.join == Binary::mul && makes_integers(fold.op)) {
    fill_for_exact_folds(fold, tensor, widest_integer(fold), source);
  } else if (fold.join == Binary::mul) {
    constexpr int64_t most_factors = 16;
    const double spread = is_exact(fold.op) ? 0.4 : 0.1;
    fill_factors(fold.op, tensor, tensor.tensor->overlaps() && rows > most_factors ? 0 : most_factors, source,
                 [&](RandomStream& rng) { return facts_of(fold.op).one_at + spread * signed_fraction(rng); });
  } else {
    source.fill_reals(tensor, exponent);
    if (fold.join != Binary::add && source.kind() <= DataKind::real)
      single_out_extremes(tensor, 2, false, source.rng());
    move_into_domain(fold.op, tensor);
    // The error bound of a longer sum would be larger than its terms.
    const double most_terms = std::pow(fold.types.sums().unit_roundoff(), -0.6);
    if (fold.join == Binary::add && apply(fold.op, 0.0) == 0)
      source.thin(tensor, static_cast<int64_t>(std::ceil(static_cast<double>(rows) / most_terms)));
  }
}

}  // namespace ksweep::tensor

#include "families/common/product/inputs.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "families/common/nonfinite.hpp"

namespace ksweep {
namespace {

// TF32 keeps 11 bits, so odd integers from 2^11 up show it.
constexpr double wide_enough = 4095;
// The projection takes integers below 2^51.
constexpr int most_digits = 51;

// The active terms of all the equations. Their products multiply the same two operands, in either order.
struct Summary {
  std::vector<Scalar> scalars;
  std::vector<OperandId> summands;  // the operands of terms that are not products
  const Term* product = nullptr;
  int64_t length = 0;
  double product_weight = 0;  // the most, in one equation, that the scalars of products add up to
  double single_weight = 0;   // likewise for the other terms

  Summary(std::span<const Equation> equations, OperandValues inputs) {
    for (const auto& equation : equations) {
      double products = 0;
      double singles = 0;
      for (const auto& term : equation.terms) {
        if (!term.is_active()) continue;
        scalars.push_back(term.scalar);
        (term.right ? products : singles) += one_norm(term.scalar);
        if (term.left && !term.right) summands.push_back(term.left->operand);
        if (!term.right) continue;
        product = &term;
        length = term.length(inputs);
      }
      product_weight = std::max(product_weight, products);
      single_weight = std::max(single_weight, singles);
    }
  }

  bool is_factor(OperandId operand) const {
    return product != nullptr && (operand == product->left->operand || operand == product->right->operand);
  }
  bool is_square() const { return product != nullptr && product->left->operand == product->right->operand; }
};

int64_t limit_for(const Elements& operand, double room) {
  return static_cast<int64_t>(std::min(room, std::ldexp(1.0, std::min(operand.type->digits, most_digits)) - 1));
}

// A wide operand times one of 1, -1 and, where the sums would grow too large, 0. Two operands of equal width would
// each be too narrow to show lost input bits.
bool fill_product(const Summary& summary, OperandValues inputs, double room, bool may_thin, DataSource& source) {
  const Elements* wide = &inputs[summary.product->left->operand];
  const Elements* narrow = &inputs[summary.product->right->operand];
  int64_t wide_lines = Extent(wide->shape, summary.product->left->transposed).rows;
  int64_t narrow_lines = Extent(narrow->shape, summary.product->right->transposed).columns;
  const auto length = static_cast<double>(std::max<int64_t>(summary.length, 1));
  // A narrow result has little room, which is better spent on many terms than on a few wide ones.
  constexpr double fewest_terms = 16;
  const double wanted_width = std::clamp(static_cast<double>(limit_for(*wide, room / fewest_terms)), 1.0, wide_enough);
  const double wanted_period = std::ceil((length + 1) * wanted_width / room);
  // With a period beyond the narrow operand's lines, some elements of the wide one would meet only zeros.
  const bool thins_well_either_way = wanted_period <= static_cast<double>(std::min(wide_lines, narrow_lines));
  if (thins_well_either_way || wide_lines == narrow_lines ? source.rng().one_in(2) : wide_lines > narrow_lines) {
    std::swap(wide, narrow);
    std::swap(wide_lines, narrow_lines);
  }
  const double least_period = std::ceil(length / std::max(1.0, std::floor(room) - 1));
  const double period =
      may_thin ? std::max({1.0, least_period, std::min(wanted_period, static_cast<double>(narrow_lines))}) : 1;
  const double nonzeros = std::ceil(length / period) + (narrow->shape.unit_diagonal ? 1 : 0);
  if (room < nonzeros) return false;
  source.fill_integers(*wide, limit_for(*wide, room / nonzeros));
  // Integers lose no bits on their way in, but may be summed in too few.
  const double spare = room / nonzeros / static_cast<double>(limit_for(*wide, room / nonzeros));
  source.fill_integers(*narrow, narrow->type->is_integer ? limit_for(*narrow, spare) : 1);
  source.thin(*narrow, static_cast<int64_t>(period));
  return true;
}

// A times its own transpose: each row meets itself, so only one of its elements can be wide, and just 12 bits wide in
// single precision. `room` is for products of 1-norms.
bool fill_square(const Summary& summary, OperandValues inputs, double room, DataSource& source) {
  const Factor& factor = *summary.product->left;
  const Elements& operand = inputs[factor.operand];
  const double narrow_square = operand.type->parts * operand.type->parts;
  const double narrow_room = std::floor(room / 16 / narrow_square);
  if (narrow_room < 2) return false;
  source.fill_integers(operand, 1);
  source.thin(operand, static_cast<int64_t>(std::ceil(static_cast<double>(summary.length) / narrow_room)));
  if (operand.count() == 0) return true;

  const int64_t widest = limit_for(operand, std::sqrt(room * 15 / 16) - operand.type->parts);
  const Extent extent(operand.shape, factor.transposed);
  const bool lines_are_rows = operand.shape.by_rows != factor.transposed;
  RandomStream& rng = source.rng();
  // In A times A, rows meet columns, so each column too gets just one.
  const bool meets_columns = factor.transposed == summary.product->right->transposed;
  const int64_t shift = meets_columns ? rng.between(0, extent.columns - 1) : 0;
  for (int64_t row = 0; row < extent.rows; ++row) {
    const int64_t column = meets_columns ? (row + shift) % extent.columns : rng.between(0, extent.columns - 1);
    const int64_t at = lines_are_rows ? row * extent.columns + column : column * extent.rows + row;
    const auto magnitude = static_cast<double>(rng.between(widest * 4 / 5, widest) | 1);
    const double wide = rng.one_in(2) ? magnitude : -magnitude;
    const Scalar old = operand.get(at);
    operand.set(at, operand.type->is_complex() && rng.one_in(2) ? Scalar(old.real(), wide) : Scalar(wide, old.imag()));
  }
  return true;
}

// A library may form a product and then scale it by 0, so what such a scalar hides must not overflow a narrow type.
double hidden_limit(std::span<const Equation> equations, OperandValues inputs, OperandId id) {
  const ElementType& type = *inputs[id].type;
  for (const auto& equation : equations) {
    for (const auto& term : equation.terms) {
      if (type.is_integer || !term.right || (term.left->operand != id && term.right->operand != id)) continue;
      return std::max(1.0, std::sqrt(type.largest() / 8 / static_cast<double>(term.length(inputs) + 1)));
    }
  }
  return std::numeric_limits<double>::infinity();
}

int lowest_bit(double value) {
  int exponent = 0;
  constexpr int digits = std::numeric_limits<double>::digits;
  const auto significand = static_cast<uint64_t>(std::ldexp(std::frexp(std::abs(value), &exponent), digits));
  return exponent - digits + std::countr_zero(significand);
}

}  // namespace

std::optional<Grain> common_grain(std::span<const Scalar> scalars, int digits) {
  std::optional<int> exponent;
  double total = 0;
  for (const Scalar scalar : scalars) {
    total += one_norm(scalar);
    for (const double part : {scalar.real(), scalar.imag()}) {
      if (part != 0) exponent = std::min(lowest_bit(part), exponent.value_or(lowest_bit(part)));
    }
  }
  const Grain grain{exponent.value_or(0)};
  constexpr int far_from_range_ends = 64;
  if (std::abs(grain.exponent) > far_from_range_ends || grain.weight_of(total) > std::ldexp(1.0, digits / 2 - 2)) {
    return std::nullopt;
  }
  return grain;
}

std::optional<Grain> fill_exactly(std::span<const Equation> equations, OperandValues inputs, int digits, bool may_thin,
                                  DataSource& source) {
  const Summary summary(equations, inputs);
  const auto grain = common_grain(summary.scalars, digits);
  if (!grain) return std::nullopt;

  // Two spare bits, for the sums inside three-multiplication complex products. A square needs one of them for its wide
  // element; its room is in 1-norms, which bound those sums to within the other.
  const double room = std::ldexp(1.0, std::min(digits - (summary.is_square() ? 1 : 2), most_digits - 1));
  const double single_room = summary.product != nullptr ? room / 16 : room;
  const double parts = inputs[0].type->parts;
  if (summary.product != nullptr) {
    const double product_room = (room - single_room) / grain->weight_of(summary.product_weight);
    if (!(summary.is_square() ? fill_square(summary, inputs, product_room, source)
                              : fill_product(summary, inputs, product_room / (parts * parts), may_thin, source))) {
      return std::nullopt;
    }
  }
  const double single_limit = single_room / parts / std::max(1.0, grain->weight_of(summary.single_weight));
  if (single_limit < 1) return std::nullopt;
  for (OperandId id = 0; id < inputs.size(); ++id) {
    if (inputs[id].data == nullptr || summary.is_factor(id)) continue;
    source.fill_integers(inputs[id],
                         limit_for(inputs[id], std::min(single_limit, hidden_limit(equations, inputs, id))));
  }
  return grain;
}

int exponent_for(DataKind kind, const ElementType& type, double growth) {
  switch (kind) {
    case DataKind::huge:
      return std::max(0, type.max_exponent - 2 - static_cast<int>(std::min(std::log2(std::max(growth, 1.0)), 4096.0)));
    case DataKind::tiny: return std::min(0, type.min_exponent + 20);
    case DataKind::subnormal: return type.min_exponent - 2;
    default: return 0;
  }
}

void fill_inexactly(std::span<const Equation> equations, OperandValues inputs, DataSource& source) {
  const Summary summary(equations, inputs);
  const ElementType& type = *inputs[0].type;
  const DataKind kind = source.kind();
  const double largest_product = 8 * type.parts * type.parts;
  const double growth = largest_product * (std::max(1.0, summary.product_weight) * static_cast<double>(summary.length) +
                                           std::max(1.0, summary.single_weight));
  const int total = exponent_for(kind, type, growth);

  // The two factors share the exponent equally, or one takes it all.
  int left = total / 2;
  int right = total / 2;
  if (summary.product != nullptr && !summary.is_square()) {
    if (kind == DataKind::unbalanced) {
      const double scalar_bits = std::abs(std::log2(summary.product_weight));
      left = static_cast<int>(std::max(0.0, 0.75 * type.max_exponent - scalar_bits - std::log2(growth) / 2));
      right = -left;
    } else if (kind == DataKind::subnormal || source.rng().one_in(2)) {
      left = total;
      right = 0;
    }
    if (source.rng().one_in(2)) std::swap(left, right);
  }

  std::vector<Elements> filled;
  for (OperandId id = 0; id < inputs.size(); ++id) {
    if (inputs[id].data == nullptr) continue;
    filled.push_back(inputs[id]);
    // Products of wide integers would overflow a narrow type, and odd squares all round the same way.
    if (kind == DataKind::exact && type.part_bytes >= sizeof(float) && !summary.is_square()) {
      source.fill_integers(inputs[id], limit_for(inputs[id], 0x1p20));
    } else {
      // What a scalar of 0 hides stays moderate, so that a library which multiplies anyway does not overflow.
      const int as_summand = std::ranges::count(summary.summands, id) > 0 ? total : 0;
      source.fill_reals(inputs[id], !summary.is_factor(id)                 ? as_summand
                                    : id == summary.product->left->operand ? left
                                                                           : right);
    }
  }
  if (kind == DataKind::nonfinite) plant_nonfinite(filled, source.rng());
}

}  // namespace ksweep

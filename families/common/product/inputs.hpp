// Inputs for equations.
#pragma once

#include <optional>
#include <span>

#include "families/common/product/equation.hpp"

namespace ksweep {

// Scalars as integer multiples of a power of two.
struct Grain {
  int exponent;
  double weight_of(Scalar scalar) const { return std::ldexp(one_norm(scalar), -exponent); }
  // Whether the type's range holds every multiple that its digits can.
  bool suits(const ElementType& type) const {
    return type.is_integer || (exponent >= type.min_exponent && exponent + type.digits <= type.max_exponent + 1);
  }
};

// None if the scalars take so many of `digits` bits that no room is left for data, as 1.1 does.
std::optional<Grain> common_grain(std::span<const Scalar> scalars, int digits);

// Fills the inputs with integers such that every partial sum, in any order, is exact in `digits` bits. Returns nothing,
// leaving the inputs unspecified, if the scalars or sizes allow no such data. `may_thin`: zeros may make room.
std::optional<Grain> fill_exactly(std::span<const Equation> equations, OperandValues inputs, int digits, bool may_thin,
                                  DataSource& source);

// Fills the inputs with data of the source's kind, scaled so that no honest computation overflows.
void fill_inexactly(std::span<const Equation> equations, OperandValues inputs, DataSource& source);

// The exponent at which data of this kind lies, if sums may grow to `growth` times it.
int exponent_for(DataKind kind, const ElementType& type, double growth);

}  // namespace ksweep

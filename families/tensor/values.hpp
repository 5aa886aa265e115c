// Steps in making a tensor's values.
#pragma once

#include "families/tensor/operators.hpp"
#include "operands/data_source.hpp"

namespace ksweep::tensor {

// Maps values whose magnitudes are below 2 into the operator's domain.
void move_into_domain(Unary op, const Elements& tensor);
// For ceil and floor: moves integers by quarters that the operator takes away again. That needs two spare bits.
void add_fractions(Unary op, const Elements& tensor, RandomStream& rng);
// Makes the elements equal that lie in one place.
void share_places(const Elements& tensor);
void fill_with_nan(const Elements& tensor);

// From -1 up to 1.
inline double signed_fraction(RandomStream& rng) { return static_cast<double>(rng.next() >> 11U) * 0x1p-52 - 1; }
inline double random_sign(RandomStream& rng) { return rng.one_in(2) ? 1 : -1; }

}  // namespace ksweep::tensor

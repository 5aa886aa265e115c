// hgemm's scalars, which arrive as doubles.
#pragma once

#include <cstdint>

namespace ksweep::plugin {

double rounded_to_half(double value);
uint16_t half_bits(double value);

}  // namespace ksweep::plugin

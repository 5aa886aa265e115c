#pragma once

#include "ksweep/element_type.hpp"

namespace ksweep {

// ElementType's `load` and `store`, with the processor's widest vectors.
void load_doubles(const ElementType& type, const std::byte* from, size_t count, double* to);
void store_doubles(const ElementType& type, const double* from, size_t count, std::byte* to);

}  // namespace ksweep

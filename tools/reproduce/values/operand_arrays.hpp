// Operands as dense arrays. A matrix is [row, column] however it is stored, and a batch puts [member] before that.
#pragma once

#include <functional>

#include "formats/arrays/array.hpp"
#include "operands/operand.hpp"

namespace ksweep {

// Of one member.
std::vector<int64_t> extents_of(const Elements& operand);
// Calls visit(place in the compact form, place in the dense array of all members, row, column) for each stored element.
void for_each_stored(const Elements& operand, const std::function<void(int64_t, int64_t, int64_t, int64_t)>& visit);

// With the mirrored triangle, the unit diagonal and the zeros that the operand implies.
Array array_of(const Elements& operand);
// Whether the array has the extents of one member, or of all. A vector may be a row or a column.
bool fits(const Array& array, const Elements& operand);

}  // namespace ksweep

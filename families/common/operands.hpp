// Declares vectors and matrices that options place in their buffers.
#pragma once

#include <string_view>

#include "function/problem.hpp"

namespace ksweep {

// An operand's name, and the options that place it.
struct Placement {
  const char* operand;
  std::string_view stride;  // its leading dimension or increment
  std::string_view offset;  // empty if it has none
};

// Fills in a leading dimension that was not set, and checks one that was.
Layout matrix_layout(Problem& problem, const Placement& placement, const Shape& shape, Storage storage = Storage::full);
// The triangle of a square matrix that --uplo names, with --diag if the function has it. It stores at most `reach`
// diagonals beside the main one.
Shape stored_triangle(const Problem& problem, Shape square, Symmetry symmetry, int64_t reach = unbounded);

// These two have the function's type, and are inputs until their access is changed.
OperandId add_matrix(Problem& problem, const Placement& placement, const Shape& shape, Storage storage = Storage::full);
OperandId add_vector(Problem& problem, const Placement& placement, int64_t length, bool may_repeat_one_element = false);
// A few numbers that are passed by address.
OperandId add_numbers(Problem& problem, const char* name, const ElementType& type, Access access, int64_t count = 1);
// What the function returns.
OperandId add_result(Problem& problem, const ElementType& type);

}  // namespace ksweep

#include "families/common/operands.hpp"

#include <fmt/format.h>

namespace ksweep {
namespace {

int64_t offset_of(const Problem& problem, const Placement& placement) {
  return placement.offset.empty() ? 0 : problem.integer(placement.offset);
}

}  // namespace

Layout matrix_layout(Problem& problem, const Placement& placement, const Shape& shape, Storage storage) {
  Layout layout{shape, storage, offset_of(problem, placement)};
  if (storage == Storage::packed) return layout;
  const int64_t least = layout.least_leading();
  layout.leading = problem.leading_dimension(placement.stride, least);
  if (layout.leading < least) {
    const char* what = storage == Storage::band ? "stored diagonals" : shape.by_rows ? "stored columns" : "stored rows";
    problem.require(false, fmt::format("{} must be at least {} (the {} of {}, and 1)", placement.stride, least, what,
                                       placement.operand));
    layout.leading = least;
  }
  return layout;
}

Shape stored_triangle(const Problem& problem, Shape square, Symmetry symmetry, int64_t reach) {
  const bool is_upper = problem.is("uplo", "upper");
  square.above = is_upper ? reach : 0;
  square.below = is_upper ? 0 : reach;
  square.symmetry = symmetry;
  square.unit_diagonal = problem.has("diag") && problem.is("diag", "unit");
  return square;
}

OperandId add_matrix(Problem& problem, const Placement& placement, const Shape& shape, Storage storage) {
  return problem.add({placement.operand, &problem.type(), matrix_layout(problem, placement, shape, storage)});
}

OperandId add_vector(Problem& problem, const Placement& placement, int64_t length, bool may_repeat_one_element) {
  const int64_t step = problem.integer(placement.stride);
  if (step == 0 && !may_repeat_one_element) problem.require(false, fmt::format("{} must not be 0", placement.stride));
  const Shape shape{.rows = length, .columns = 1, .is_vector = true};
  return problem.add(
      {placement.operand, &problem.type(), {shape, Storage::full, offset_of(problem, placement), 0, step}});
}

OperandId add_numbers(Problem& problem, const char* name, const ElementType& type, Access access, int64_t count) {
  const Shape shape{.rows = count, .columns = 1, .is_vector = count > 1, .is_scalar = count == 1};
  return problem.add({name, &type, {.shape = shape, .leading = count}, access});
}

OperandId add_result(Problem& problem, const ElementType& type) {
  const OperandId id = add_numbers(problem, "result", type, Access::write);
  problem.operand(id).returned_by_value = true;
  return id;
}

}  // namespace ksweep

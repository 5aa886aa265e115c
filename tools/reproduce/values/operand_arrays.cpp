#include "tools/reproduce/values/operand_arrays.hpp"

#include <algorithm>

namespace ksweep {

std::vector<int64_t> extents_of(const Elements& operand) {
  const Shape& shape = operand.shape;
  if (operand.tensor != nullptr) return operand.tensor->extents();
  return shape.is_vector || shape.is_scalar ? std::vector{shape.rows} : std::vector{shape.rows, shape.columns};
}

void for_each_stored(const Elements& operand, const std::function<void(int64_t, int64_t, int64_t, int64_t)>& visit) {
  const Shape& shape = operand.shape;
  for (int64_t member = 0; member < operand.members; ++member) {
    const int64_t first = member * operand.count();
    shape.for_each_line([&](const Line& line) {
      for (int64_t i = 0; i < line.count; ++i) {
        const int64_t row = shape.by_rows ? line.index : line.first + i;
        const int64_t column = shape.by_rows ? line.first + i : line.index;
        int64_t place = (member * shape.rows + row) * shape.columns + column;
        if (operand.tensor != nullptr) {
          const auto indices = operand.tensor->indices_of(line.at + i);
          place = 0;
          for (size_t mode = 0; mode < indices.size(); ++mode)
            place = place * operand.tensor->extents()[mode] + indices[mode];
        }
        visit(first + line.at + i, place, row, column);
      }
    });
  }
}

Array array_of(const Elements& operand) {
  const Shape& shape = operand.shape;
  auto extents = extents_of(operand);
  if (operand.members > 1) extents.insert(extents.begin(), operand.members);
  Array array = Array::of(extents, operand.name);
  for_each_stored(operand, [&](int64_t at, int64_t place, int64_t row, int64_t column) {
    const Scalar value = operand.get(at);
    if (shape.symmetry != Symmetry::none)
      array.values[place + (column - row) * (shape.columns - 1)] =
          shape.symmetry == Symmetry::hermitian ? conj(value) : value;
    array.values[place] = value;
  });
  for (int64_t member = 0; shape.unit_diagonal && member < operand.members; ++member) {
    for (int64_t i = 0; i < std::min(shape.rows, shape.columns); ++i)
      array.values[(member * shape.rows + i) * shape.columns + i] = 1;
  }
  return array;
}

bool fits(const Array& array, const Elements& operand) {
  const auto without_ones = [](std::vector<int64_t> extents) {
    std::erase(extents, 1);
    return extents;
  };
  auto extents = extents_of(operand);
  if (array.extents == extents) return true;
  const bool has_one_index =
      extents.size() == 1 || (array.extents.size() < 2 && extents.size() == 2 && extents[1] == 1);
  if (has_one_index && without_ones(array.extents) == without_ones(extents)) return true;
  extents.insert(extents.begin(), operand.members);
  return array.extents == extents;
}

}  // namespace ksweep

#include "families/lapack/algebra/formula.hpp"

namespace ksweep::lapack {

std::vector<Formula> formulas_of(std::span<const LinearMap> maps) {
  std::vector<Formula> formulas;
  for (const LinearMap& map : maps) {
    Formula& formula = formulas.emplace_back(Formula{"", map.rows(), map.columns()});
    if (const auto* structure = map.structure()) {
      formula.operation = structure->operation;
      formula.start = structure->start;
      formula.parts = formulas_of(structure->parts);
    }
    constexpr int64_t few_elements = 4096;
    const bool gets_values = formula.parts.empty() || map.rows() * map.columns() <= few_elements;
    for (int64_t j = 0; gets_values && j < map.columns(); ++j) {
      WideVector unit(map.columns());
      unit[j] = 1;
      for (const Wide& value : map.apply(std::move(unit), false)) formula.values.emplace_back(value);
    }
  }
  return formulas;
}

}  // namespace ksweep::lapack

#include "families/common/product/checks.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "families/common/flushing.hpp"
#include "families/common/product/projection.hpp"

namespace ksweep {

Verdict check_exactly(const Equation& equation, Grain grain, OperandValues inputs, const Elements& output) {
  const auto suspects = wrong_rows(equation, grain.exponent, inputs, output);
  if (suspects.empty()) return {};
  // Finding the element takes memory that `memory_needed` did not ask for.
  double bytes = 0;
  for (const auto& input : inputs)
    bytes += 2.0 * sizeof(double) * input.type->parts * static_cast<double>(input.count());
  if (bytes > 0x1p30 && bytes > static_cast<double>(available_memory())) {
    return {.wrong = fmt::format("{}: wrong in {}, first in row {}", output.name, counted(suspects.size(), "row"),
                                 suspects[0])};
  }
  Verdict located = compare_with_reference(equation, inputs, output, {.sums = output.type, .exact = true}, &suspects);
  if (located.holds()) throw std::logic_error("the projection and the reference disagree");
  return located;
}

Verdict check_within_bounds(const Equation& equation, OperandValues inputs, const Elements& output, Tolerance tolerance,
                            const Allowances& allowances) {
  return allowing_for_flushing(allowances, [&](bool flushes) {
    tolerance.flushes_subnormals = flushes;
    return compare_with_reference(equation, inputs, output, tolerance);
  });
}

}  // namespace ksweep

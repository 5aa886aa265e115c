#include "families/common/product/checks.hpp"

#include <algorithm>
#include <stdexcept>

#include "families/common/flushing.hpp"
#include "families/common/product/projection.hpp"
#include "families/common/product/reference.hpp"
#include "families/common/product/screen.hpp"

namespace ksweep {

Verdict check_exactly(const Equation& equation, Grain grain, OperandValues inputs, const Elements& output) {
  const Tolerance tolerance{.sums = output.type, .exact = true};
  EquationView view(equation, inputs, output);
  const ElementBound bound(view, tolerance);
  const Region whole = view.output.whole();
  // A product with a size this small takes no longer to compute than to project.
  constexpr int64_t thin = 8;
  if (std::min({whole.rows, whole.columns, static_cast<int64_t>(bound.length())}) <= thin)
    return compare_with_reference(std::move(view), tolerance, bound, {&whole, 1}).verdict();

  const auto suspects = wrong_rows(view, grain.exponent);
  if (suspects.empty()) return {};
  // Evenly spread suspects, the first among them, as many as take well under a second.
  constexpr double affordable_work = 5e8;
  const double work = bound.length() * static_cast<double>(whole.columns) * static_cast<double>(suspects.size());
  const auto step = static_cast<size_t>(work / affordable_work) + 1;
  std::vector<Region> rows;
  for (size_t i = 0; i < suspects.size(); i += step) {
    if (rows.empty() || rows.back().end_row() != suspects[i]) rows.push_back({suspects[i], 0, 0, whole.columns});
    ++rows.back().rows;
  }
  Verdict located = compare_with_reference(std::move(view), tolerance, bound, rows).verdict(step == 1);
  if (located.holds()) throw std::logic_error("the projection and the reference disagree");
  return located;
}

Verdict check_within_bounds(const Equation& equation, OperandValues inputs, const Elements& output, Tolerance tolerance,
                            const Allowances& allowances) {
  const auto is_narrow = [](const Elements& input) { return input.type->part_bytes < sizeof(float); };
  const auto judge = [&](bool flushes) {
    tolerance.flushes_subnormals = flushes;
    EquationView view(equation, inputs, output);
    const ElementBound bound(view, tolerance);
    const Region whole = view.output.whole();
    const auto screened = screen(view, tolerance, bound);
    Tally tally = compare_with_reference(std::move(view), tolerance, bound,
                                         screened ? std::span(screened->suspects) : std::span(&whole, 1));
    if (screened) tally.accept_all(0, screened->squared_bounds);
    return tally.verdict();
  };
  Verdict verdict = allowing_for_flushing(allowances, judge);
  if (verdict.holds() || std::ranges::none_of(inputs, is_narrow) ||
      !allowances.has(KSWEEP_TRAIT_CUTS_SUBNORMAL_PRODUCTS))
    return verdict;
  tolerance.cuts_subnormal_products = true;
  Verdict cut = allowing_for_flushing(allowances, judge);
  if (cut.trait.empty()) cut.trait = trait::cuts_subnormal_products;
  return cut.holds() ? cut : verdict;
}

}  // namespace ksweep

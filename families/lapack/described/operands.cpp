#include "families/lapack/described/operands.hpp"

#include "families/common/operands.hpp"

namespace ksweep::lapack {
namespace {

Shape vector_shape(int64_t length) { return {.rows = length, .columns = 1, .is_vector = true}; }

Layout described_matrix_layout(const Arguments& call, const OperandDescription& operand, bool is_used,
                               Problem& problem) {
  const bool is_band = is_used && operand.storage == OperandDescription::Storage::band;
  Layout layout{is_used ? described_shape(call, operand) : Shape{}, is_band ? Storage::band : Storage::full};
  if (operand.stride == "lda" && problem.has("offA")) layout.offset = problem.integer("offA");
  const int64_t least = std::max(layout.least_leading(), call.formulas().value_or(operand.least_leading, 1));
  layout.leading = problem.leading_dimension(operand.stride, least);
  if (layout.leading < least) problem.require(false, fmt::format("{} must be at least {}", operand.stride, least));
  return layout;
}

Layout described_layout(const Arguments& call, const OperandDescription& operand, bool is_used, Problem& problem) {
  if (operand.parameter.kind == Parameter::Kind::matrix)
    return described_matrix_layout(call, operand, is_used, problem);
  if (!is_used && operand.parameter.kind != Parameter::Kind::number) return {vector_shape(0)};
  const Shape shape = described_shape(call, operand);
  if (operand.storage == OperandDescription::Storage::packed) return {shape, Storage::packed};
  if (operand.storage == OperandDescription::Storage::rfp) return {vector_shape(Layout{shape, Storage::packed}.span())};
  const int64_t step = operand.stride.empty() ? 1 : problem.integer(operand.stride);
  if (step == 0) problem.require(false, operand.stride + " must not be 0");
  return {.shape = shape, .leading = shape.is_scalar ? 1 : 0, .step = step};
}

}  // namespace

Shape described_shape(const Arguments& call, const OperandDescription& operand) {
  using enum OperandDescription::Structure;
  const auto count = [&](FormulaId formula) { return std::clamp<int64_t>(call.formulas()(formula), 0, unbounded); };
  if (!operand.rows) return {.rows = 1, .columns = 1, .is_scalar = true};
  if (!operand.columns) return vector_shape(count(operand.rows));
  Shape shape{.rows = count(operand.rows), .columns = count(operand.columns)};
  const int64_t reach = operand.below ? count(operand.below) : unbounded;
  if (operand.structure == general || operand.structure == part) {
    shape.below = reach;
    shape.above = operand.above ? count(operand.above) : reach;
    return shape;
  }
  const bool is_upper = operand.structure == upper || (operand.structure != lower && call["uplo"] == 'U');
  shape.below = is_upper ? 0 : reach;
  shape.above = is_upper ? reach : 0;
  if (operand.structure == symmetric) shape.symmetry = Symmetry::symmetric;
  if (operand.structure == hermitian) shape.symmetry = Symmetry::hermitian;
  shape.unit_diagonal = operand.structure == triangular && call.has("diag") && call["diag"] == 'U';
  return shape;
}

void add_operands(const Arguments& call, Problem& problem) {
  for (const OperandDescription& operand : call.description().operands) {
    const bool reads = call.formulas().holds(operand.reads);
    const bool writes = call.formulas().holds(operand.writes);
    OperandSpec spec{operand.parameter.name, &element_type(call.signature().type_of(operand.parameter)),
                     described_layout(call, operand, reads || writes, problem),
                     !writes ? Access::read
                     : reads ? Access::read_write
                             : Access::write};
    if (operand.spills && writes) spec.rearranged = spec.layout;
    problem.add(std::move(spec));
  }
  if (const ksweep_type result = call.signature().result_type(); result != 0) add_result(problem, element_type(result));
}

}  // namespace ksweep::lapack

#include "families/blas/routine.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "families/blas/options.hpp"
#include "function/batch.hpp"
#include "function/common_options.hpp"
#include "function/point.hpp"

namespace ksweep::blas {

namespace {

// Every size meets every other, so with two or three of them each boundary keeps only the sizes that matter most.
void thin_out_sizes(OptionSpace& space) {
  constexpr std::array<int64_t, 9> spared{67, 68, 69, 70, 95, 192, 193, 385, 511};
  for (const size_t size : options_in(space, {Role::size})) {
    std::erase_if(space.options[size].walk,
                  [&](const Value& value) { return std::ranges::count(spared, std::get<int64_t>(value)) > 0; });
  }
}

// The operands that options place. The others are a few numbers each.
std::vector<std::string> placed_operands(const Routine& routine) {
  constexpr std::array<std::string_view, 7> keys{"A", "AP", "B", "C", "D", "x", "y"};
  std::vector<std::string> names;
  for (const auto key : split(routine.options, ' ')) {
    if (std::ranges::count(keys, key) > 0) names.emplace_back(key.substr(0, 1));
  }
  return names;
}

}  // namespace

void add_precisions(const Routine& routine, std::vector<Function>& functions) {
  constexpr std::array<ksweep_type, 7> types{KSWEEP_TYPE_F32, KSWEEP_TYPE_F64,  KSWEEP_TYPE_C32, KSWEEP_TYPE_C64,
                                             KSWEEP_TYPE_F16, KSWEEP_TYPE_BF16, KSWEEP_TYPE_I8};
  for (const auto precision : split(routine.precisions, ' ')) {
    const auto& type = element_type(types.at(std::string_view("sdczhbi").find(precision[0])));
    const auto name =
        precision.size() > 1 ? std::string(precision.substr(2)) : precision[0] + std::string(routine.family);
    OptionSpace space{name, options_named(routine.options, type.is_complex())};
    if (options_in(space, {Role::size}).size() > 1) thin_out_sizes(space);
    // Problem keys follow the order of the options, in which these come before sameInputs.
    const auto batch = batch_options(placed_operands(routine));
    space.options.insert(std::ranges::find(space.options, "sameInputs", &Option::name), batch.begin(), batch.end());
    add_common_options(space);
    space.options.push_back(options_named("calls", false)[0]);
    functions.push_back(
        {std::move(space), std::string(routine.family), std::string(routine.summary), &type, routine.describe});
    enable_batches(functions.back());
  }
}

Shape general(const Problem& problem, int64_t rows, int64_t columns) {
  return {.rows = rows, .columns = columns, .by_rows = problem.is("order", "row")};
}

Shape triangle(const Problem& problem, int64_t order, Symmetry symmetry, Storage storage) {
  Shape shape = general(problem, order, order);
  const int64_t reach = storage == Storage::band ? std::min(problem.integer("K"), unbounded - 1) : unbounded;
  const bool upper = problem.is("uplo", "upper");
  shape.above = upper ? reach : 0;
  shape.below = upper ? 0 : reach;
  shape.symmetry = symmetry;
  shape.unit_diagonal = problem.has("diag") && problem.is("diag", "unit");
  return shape;
}

Factor op(const Problem& problem, OperandId operand, std::string_view trans) {
  return {operand, !problem.is(trans, "n"), problem.is(trans, "c")};
}

Factor op_matrix(Problem& problem, const Placement& placement, std::string_view trans, int64_t rows, int64_t columns) {
  if (!problem.is(trans, "n")) std::swap(rows, columns);
  return op(problem, problem.matrix(placement, general(problem, rows, columns)), trans);
}

Factor second_input(Problem& problem, Factor first, Factor second) {
  if (!problem.is("sameInputs", "true")) return second;
  const OperandSpec& one = problem.operand(first.operand);
  const OperandSpec& other = problem.operand(second.operand);
  if (one.layout != other.layout || one.layout.step == 0) {
    const char* parts = one.layout.shape.is_vector ? "offset and increment, which is not 0"
                                                   : "stored shape, leading dimension and offset";
    problem.require(false, fmt::format("sameInputs needs {} and {} to have the same {}", one.name, other.name, parts));
  }
  problem.merge_last_into(first.operand);
  return {first.operand, second.transposed, second.conjugated};
}

Factor mirrored(Factor factor, Symmetry symmetry) {
  return symmetry == Symmetry::hermitian ? factor.adjoint() : factor.transpose();
}

}  // namespace ksweep::blas

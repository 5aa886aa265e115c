#include "families/blas/routine.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "families/blas/options.hpp"
#include "families/blas/same_inputs.hpp"
#include "families/common/batch.hpp"

namespace ksweep::blas {

Function outline_function(const Signature& signature, std::string summary, std::function<void(Problem&)> describe) {
  return {.space = {signature.name, {}},
          .family = std::string(signature.family),
          .summary = std::move(summary),
          .type = &element_type(signature.type),
          .complete = [signature, describe = std::move(describe)](Function& function) {
            function.space.options = options_of(signature);
            function.describe = describe;
            enable_batches(function);
            if (signature.facts.may_share_inputs) function.sweep.vary_random_case = sometimes_share_inputs;
          }};
}

void add_precisions(const Routine& routine, std::vector<Function>& functions) {
  for (const Signature* signature : signatures_of(routine.family))
    functions.push_back(outline_function(*signature, std::string(routine.summary), routine.describe));
}

Shape general(const Problem& problem, int64_t rows, int64_t columns) {
  return {.rows = rows, .columns = columns, .by_rows = problem.is("order", "row")};
}

Shape triangle(const Problem& problem, int64_t order, Symmetry symmetry, Storage storage) {
  const int64_t reach = storage == Storage::band ? std::min(problem.integer("K"), unbounded - 1) : unbounded;
  return stored_triangle(problem, general(problem, order, order), symmetry, reach);
}

Factor op(const Problem& problem, OperandId operand, std::string_view trans) {
  return {operand, !problem.is(trans, "n"), problem.is(trans, "c")};
}

Factor op_matrix(Problem& problem, const Placement& placement, std::string_view trans, int64_t rows, int64_t columns) {
  if (!problem.is(trans, "n")) std::swap(rows, columns);
  return op(problem, add_matrix(problem, placement, general(problem, rows, columns)), trans);
}

Factor second_input(Problem& problem, Factor first, Factor second) {
  if (!problem.has("sameInputs") || problem.is("sameInputs", "false")) return second;
  const OperandSpec& one = problem.operand(first.operand);
  const OperandSpec& other = problem.operand(second.operand);
  if (one.layout != other.layout || one.layout.step == 0) {
    const char* parts = one.layout.shape.is_vector ? "length, offset and increment, which is not 0"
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

#include "families/blas/gemm.hpp"

#include <fmt/format.h>

#include <cmath>

#include "families/blas/routine.hpp"
#include "signatures/gemm_types.hpp"

namespace ksweep::blas {
namespace {

constexpr Placement matrix_d{"D", "ldd", "offD"};

Factor gemm_input(Problem& problem, const Placement& placement, int64_t rows, int64_t columns) {
  const std::string name = placement.operand;
  const Factor factor = op_matrix(problem, placement, "trans" + name, rows, columns);
  return problem.type().is_complex() && problem.is("conj" + name, "true") ? factor.conjugate() : factor;
}

void require_small_integers(Problem& problem, std::array<Scalar, 2> scalars) {
  const auto is_integer = [](Scalar scalar) { return scalar.real() == std::round(scalar.real()); };
  constexpr double largest = 4096;
  problem.require(std::ranges::all_of(scalars, is_integer) && one_norm(scalars[0]) + one_norm(scalars[1]) <= largest,
                  "alpha and beta must be integers whose magnitudes add up to at most 4096");
}

void gemm(Problem& problem, const GemmTypes& types) {
  const ElementType& output = element_type(types.output);
  problem.compute_in(element_type(types.compute));
  if (output.is_integer) require_small_integers(problem, {problem.unrounded("alpha"), problem.unrounded("beta")});
  if (!problem.broken_rule().empty()) return;

  const Shape shape = general(problem, problem.integer("M"), problem.integer("N"));
  const Factor a = gemm_input(problem, matrix_a, shape.rows, problem.integer("K"));
  const Factor b = second_input(problem, a, gemm_input(problem, matrix_b, problem.integer("K"), shape.columns));
  const OperandId c = problem.add({"C", &output, matrix_layout(problem, matrix_c, shape)});
  const Layout d_layout = matrix_layout(problem, matrix_d, shape);
  const OperandId d = problem.is("separateD", "true") ? problem.add({"D", &output, d_layout}) : c;

  Equations equations{{{d, {{problem.scalar("alpha"), a, b}}}}};
  if (const Scalar beta = problem.scalar("beta"); beta != 0.0) {
    equations.equations[0].terms.push_back({beta, Factor{c}});
  } else if (d != c) {
    equations.unread = c;
  }
  expect_equations(problem, std::move(equations));
}

std::string gemm_summary(const GemmTypes& types) {
  if (types.is_standard()) return "C = alpha op(A) op(B) + beta C";
  return fmt::format("gemm from {} into {}, summed in {}", element_type(types.input).name,
                     element_type(types.output).name, element_type(types.compute).name);
}

void walk_only_integers(OptionSpace& space) {
  for (auto& option : space.options) {
    if (option.role == Role::data) option.walk.resize(1);
    if (option.role == Role::scalar) option.walk = parse_values(option, "1,0,-1,2,-3");
  }
}

}  // namespace

void add_gemms(std::vector<Function>& functions) {
  for (const GemmTypes& types : gemm_types) {
    Signature signature = *find_signature("sgemm");
    signature.name = types.name;
    signature.type = types.input;
    if (!types.is_standard()) signature.family = "gemm_mixed";
    functions.push_back(
        outline_function(signature, gemm_summary(types), [&types](Problem& problem) { gemm(problem, types); }));
    if (!element_type(types.output).is_integer) continue;
    functions.back().complete = [usual = functions.back().complete](Function& function) {
      usual(function);
      walk_only_integers(function.space);
    };
  }
}

}  // namespace ksweep::blas

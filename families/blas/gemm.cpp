#include "families/blas/gemm.hpp"

#include <cmath>

#include "families/blas/routine.hpp"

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

// A type of 0 is the function's own.
template <ksweep_type output_type = 0, ksweep_type compute_type = 0>
void gemm(Problem& problem) {
  const ElementType& output = output_type == 0 ? problem.type() : element_type(output_type);
  if (compute_type != 0) problem.compute_in(element_type(compute_type));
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

}  // namespace

void add_gemms(std::vector<Function>& functions) {
  add_precisions({"gemm", gemm<>, "C = alpha op(A) op(B) + beta C"}, functions);
  constexpr ksweep_type half = KSWEEP_TYPE_F16;
  constexpr ksweep_type bfloat16 = KSWEEP_TYPE_BF16;
  constexpr ksweep_type single = KSWEEP_TYPE_F32;
  // These have sgemm's signature, with inputs of another type.
  const auto add = [&](const char* name, ksweep_type inputs, void (*describe)(Problem&), std::string_view summary) {
    Signature signature = *find_signature("sgemm");
    signature.name = name;
    signature.type = inputs;
    functions.push_back(function_of({"gemm_mixed", describe, summary}, signature));
  };
  add("hgemm", half, gemm<half, half>, "gemm in half precision");
  add("gemm_hhs", half, gemm<half, single>, "gemm on half-precision matrices, summed in single");
  add("gemm_hss", half, gemm<single, single>, "gemm from half precision into single");
  add("gemm_bbs", bfloat16, gemm<bfloat16, single>, "gemm on bfloat16 matrices, summed in single precision");
  add("gemm_bss", bfloat16, gemm<single, single>, "gemm from bfloat16 into single precision");
  add("gemm_i8ii", KSWEEP_TYPE_I8, gemm<KSWEEP_TYPE_I32, KSWEEP_TYPE_I32>, "gemm from 8-bit integers into 32-bit ones");
  for (auto& option : functions.back().space.options) {
    if (option.role == Role::data) option.walk.resize(1);
    if (option.role == Role::scalar) option.walk = parse_values(option, "1,0,-1,2,-3");
  }
}

}  // namespace ksweep::blas

#include <limits>

#include "families/blas/reduction.hpp"
#include "families/blas/rotation.hpp"
#include "families/blas/routine.hpp"
#include "families/common/traits.hpp"

namespace ksweep::blas {
namespace {

// An input of a routine with two vectors may have the increment 0.
Factor input(Problem& problem, const Placement& placement) {
  return {add_vector(problem, placement, problem.integer("N"), true)};
}
Factor output(Problem& problem, const Placement& placement) {
  return {add_vector(problem, placement, problem.integer("N"))};
}

Term multiplied(Scalar scalar, Factor vector) { return {.scalar = scalar, .left = vector, .multiplies_by_zero = true}; }

void scal(Problem& problem) {
  const Factor x = output(problem, vector_x);
  const Equation scaled{x.operand, {multiplied(problem.scalar("alpha"), x)}};
  if (problem.integer("incx") > 0) return expect_equations(problem, {{scaled}});
  expect_equations(problem, {{{x.operand, {{1, x}}}}, Alternative{trait::negative_increment, scaled}});
}

void copy(Problem& problem) {
  const Factor x = input(problem, vector_x);
  expect_equation(problem, output(problem, vector_y).operand, {{1, x}});
}

void exchange(Problem& problem) {
  const Factor x = output(problem, vector_x);
  const Factor y = output(problem, vector_y);
  expect_equations(problem, {{{x.operand, {{1, y}}}, {y.operand, {{1, x}}}}});
}

void axpby(Problem& problem) {
  const Factor x = input(problem, vector_x);
  const Factor y = output(problem, vector_y);
  expect_equation(problem, y.operand,
                  {{problem.scalar("alpha"), x}, {problem.has("beta") ? problem.scalar("beta") : 1, y}});
}

Term inner_product(Problem& problem, bool conjugates) {
  const Factor x = input(problem, vector_x);
  return {1, conjugates ? x.adjoint() : x.transpose(), second_input(problem, x, input(problem, vector_y))};
}

template <bool conjugates>
void dot(Problem& problem) {
  const Term product = inner_product(problem, conjugates);
  expect_equation(problem, add_result(problem, problem.type()), {product});
}

void dsdot(Problem& problem) {
  const Term product = inner_product(problem, false);
  problem.compute_in(element_type(KSWEEP_TYPE_F64));
  expect_equation(problem, add_result(problem, problem.compute_type()), {product});
}

void sdsdot(Problem& problem) {
  const std::vector<Term> terms{inner_product(problem, false), {problem.scalar("alpha")}};
  problem.compute_in(element_type(KSWEEP_TYPE_F64));
  expect_equation(problem, add_result(problem, problem.type()), terms);
}

void rot(Problem& problem) {
  const Factor x = output(problem, vector_x);
  const Factor y = output(problem, vector_y);
  const Scalar c = problem.scalar("c");
  const Scalar s = problem.scalar("s");
  expect_equations(problem, {{{x.operand, {multiplied(c, x), multiplied(s, y)}},
                              {y.operand, {multiplied(-s, x), multiplied(c, y)}}}});
}

void rotm(Problem& problem) {
  const Factor x = output(problem, vector_x);
  const Factor y = output(problem, vector_y);
  const OperandId param = add_numbers(problem, "param", problem.type(), Access::read, 5);
  const int flag = problem.is("flag", "-1") ? -1 : problem.is("flag", "0") ? 0 : problem.is("flag", "1") ? 1 : -2;
  std::vector<double> stored{static_cast<double>(flag)};
  std::array<double, 4> h{};
  const std::array names{"h11", "h21", "h12", "h22"};
  for (size_t i = 0; i < h.size(); ++i) {
    const auto implied = implied_by_flag(flag, i);
    h.at(i) = implied.value_or(problem.scalar(names.at(i)).real());
    stored.push_back(implied ? std::numeric_limits<double>::quiet_NaN() : h.at(i));
  }
  Equations equations{.constant = Constant{param, stored}};
  if (flag == -2) {
    equations.equations = {{x.operand, {{1, x}}}, {y.operand, {{1, y}}}};
  } else {
    equations.equations = {{x.operand, {multiplied(h[0], x), multiplied(h[2], y)}},
                           {y.operand, {multiplied(h[1], x), multiplied(h[3], y)}}};
  }
  expect_equations(problem, std::move(equations));
}

}  // namespace

std::vector<Routine> level1() {
  return {
      {"axpy", axpby, "y = alpha x + y"},
      {"axpby", axpby, "y = alpha x + beta y"},
      {"scal", scal, "x = alpha x; in csscal and zdscal, alpha is real"},
      {"copy", copy, "y = x"},
      {"swap", exchange, "exchanges x and y"},
      {"dot", dot<false>, "the sum of x times y"},
      {"dotu", dot<false>, "the sum of x times y"},
      {"dotc", dot<true>, "dotu with x conjugated"},
      {"dsdot", dsdot, "sdot, summed and returned in double precision"},
      {"sdsdot", sdsdot, "alpha plus sdot, summed in double precision"},
      {"nrm2", nrm2, "the Euclidean norm"},
      {"asum", asum, "the sum of |re| + |im|"},
      {"iamax", iamax, "the index of the first largest |re| + |im|"},
      {"iamin", iamin, "the index of the first smallest |re| + |im|"},
      {"rot", rot, "applies a plane rotation"},
      {"rotm", rotm, "applies a modified plane rotation"},
      {"rotg", rotg, "makes a plane rotation"},
      {"rotmg", rotmg, "makes a modified plane rotation"},
  };
}

}  // namespace ksweep::blas

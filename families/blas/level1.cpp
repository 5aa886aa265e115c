#include <limits>

#include "families/blas/reduction.hpp"
#include "families/blas/rotation.hpp"
#include "families/blas/routine.hpp"

namespace ksweep::blas {
namespace {

// An input of a routine with two vectors may have the increment 0.
Factor input(Problem& problem, const Placement& placement) {
  return {problem.vector(placement, problem.integer("N"), true)};
}
Factor output(Problem& problem, const Placement& placement) {
  return {problem.vector(placement, problem.integer("N"))};
}

Term multiplied(Scalar scalar, Factor vector) { return {.scalar = scalar, .left = vector, .multiplies_by_zero = true}; }

void scal(Problem& problem) {
  const Factor x = output(problem, vector_x);
  const Equation scaled{x.operand, {multiplied(problem.scalar("alpha"), x)}};
  if (problem.integer("incx") > 0) return mean_equations(problem, {{scaled}});
  mean_equations(problem, {{{x.operand, {{1, x}}}}, Alternative{trait::negative_increment, scaled}});
}

void copy(Problem& problem) {
  const Factor x = input(problem, vector_x);
  mean_equation(problem, output(problem, vector_y).operand, {{1, x}});
}

void exchange(Problem& problem) {
  const Factor x = output(problem, vector_x);
  const Factor y = output(problem, vector_y);
  mean_equations(problem, {{{x.operand, {{1, y}}}, {y.operand, {{1, x}}}}});
}

void axpby(Problem& problem) {
  const Factor x = input(problem, vector_x);
  const Factor y = output(problem, vector_y);
  mean_equation(problem, y.operand,
                {{problem.scalar("alpha"), x}, {problem.has("beta") ? problem.scalar("beta") : 1, y}});
}

Term inner_product(Problem& problem, bool conjugates) {
  const Factor x = input(problem, vector_x);
  return {1, conjugates ? x.adjoint() : x.transpose(), second_input(problem, x, input(problem, vector_y))};
}

template <bool conjugates>
void dot(Problem& problem) {
  const Term product = inner_product(problem, conjugates);
  mean_equation(problem, problem.result(problem.type()), {product});
}

void dsdot(Problem& problem) {
  const Term product = inner_product(problem, false);
  problem.compute_in(element_type(KSWEEP_TYPE_F64));
  mean_equation(problem, problem.result(problem.compute_type()), {product});
}

void sdsdot(Problem& problem) {
  const std::vector<Term> terms{inner_product(problem, false), {problem.scalar("alpha")}};
  problem.compute_in(element_type(KSWEEP_TYPE_F64));
  mean_equation(problem, problem.result(problem.type()), terms);
}

void rot(Problem& problem) {
  const Factor x = output(problem, vector_x);
  const Factor y = output(problem, vector_y);
  const Scalar c = problem.scalar("c");
  const Scalar s = problem.scalar("s");
  mean_equations(problem, {{{x.operand, {multiplied(c, x), multiplied(s, y)}},
                            {y.operand, {multiplied(-s, x), multiplied(c, y)}}}});
}

void rotm(Problem& problem) {
  const Factor x = output(problem, vector_x);
  const Factor y = output(problem, vector_y);
  const OperandId param = problem.values("param", problem.type(), Access::read, 5);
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
  mean_equations(problem, std::move(equations));
}

}  // namespace

std::vector<Routine> level1() {
  return {
      {"axpy", "s d c z", "N:long alpha x y", axpby, "y = alpha x + y"},
      {"axpby", "s d c z", "N:long alpha beta x y", axpby, "y = alpha x + beta y"},
      {"scal", "s d c z", "N:long alpha x", scal, "x = alpha x"},
      {"scal", "c=csscal z=zdscal", "N:long alpha:real x", scal, "x = alpha x, alpha real"},
      {"copy", "s d c z", "N:long x y", copy, "y = x"},
      {"swap", "s d c z", "N:long x y", exchange, "exchanges x and y"},
      {"dot", "s d", "N:long x y sameInputs", dot<false>, "the sum of x times y"},
      {"dotu", "c z", "N:long x y sameInputs", dot<false>, "the sum of x times y"},
      {"dotc", "c z", "N:long x y sameInputs", dot<true>, "dotu with x conjugated"},
      {"dsdot", "s=dsdot", "N:long x y sameInputs", dsdot, "sdot, summed and returned in double precision"},
      {"sdsdot", "s=sdsdot", "N:long alpha x y sameInputs", sdsdot, "alpha plus sdot, summed in double precision"},
      {"nrm2", "s d c=scnrm2 z=dznrm2", "N:long x", nrm2, "the Euclidean norm"},
      {"asum", "s d c=scasum z=dzasum", "N:long x", asum, "the sum of |re| + |im|"},
      {"iamax", "s=isamax d=idamax c=icamax z=izamax", "N:long x", iamax, "the index of the first largest |re| + |im|"},
      {"iamin", "s=isamin d=idamin c=icamin z=izamin", "N:long x", iamin,
       "the index of the first smallest |re| + |im|"},
      {"rot", "s d c=csrot z=zdrot", "N:long c:real s:real x y", rot, "applies a plane rotation"},
      {"rotm", "s d", "flag N:long h11 h21 h12 h22 x y", rotm, "applies a modified plane rotation"},
      {"rotg", "s d c z", "", rotg, "makes a plane rotation"},
      {"rotmg", "s d", "", rotmg, "makes a modified plane rotation"},
  };
}

}  // namespace ksweep::blas

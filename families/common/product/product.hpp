#pragma once

#include <vector>

#include "families/common/product/equation.hpp"

namespace ksweep {

// What a library may do instead of an equation, and the trait that it then has.
struct Alternative {
  std::string_view trait;
  Equation equation;
};

// An operand whose values the options give.
struct Constant {
  OperandId operand;
  std::vector<double> values;
};

struct Equations {
  std::vector<Equation> equations;
  std::optional<Alternative> alternative{};  // to the only equation
  std::optional<Constant> constant{};        // the last operand
  std::optional<OperandId> unread{};         // an input that is not to be read, and so holds NaN
};

// Gives a problem this meaning. It also works out how the outputs are accessed, and the operation count: an output
// that no term reads is only written, and so holds NaN beforehand.
void expect_equations(Problem& problem, Equations equations);

inline void expect_equation(Problem& problem, OperandId output, std::vector<Term> terms) {
  Equations one;
  one.equations.push_back({output, std::move(terms)});
  expect_equations(problem, std::move(one));
}

}  // namespace ksweep

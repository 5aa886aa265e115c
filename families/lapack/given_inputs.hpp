// A solver's check relies on facts about its inputs, such as their eigenvalues, which are known from how they were
// made. For the user's own matrix, those are computed where that can be done, and otherwise left out of the verdict.
#pragma once

#include <functional>

#include "families/lapack/inputs/recipe.hpp"
#include "function/meaning.hpp"

namespace ksweep::lapack {

class GivenInputs {
 public:
  // `made` are the facts of the inputs that were replaced. It may change an input that follows from the facts.
  GivenInputs(OperandValues inputs, const Facts& made);

  // `check` is the routine's own.
  Verdict judge(OperandValues outputs, const std::function<Verdict(const Facts&)>& check) const;

 private:
  Facts made_;
  Facts computed_;
  bool knows_spectrum_ = false;
  bool must_succeed_ = false;       // whatever the matrix is
  bool gives_only_values_ = false;  // and no vectors, whose residual would judge them
  bool is_pencil_ = false;
};

}  // namespace ksweep::lapack

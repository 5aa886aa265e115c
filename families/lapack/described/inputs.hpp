#pragma once

#include "families/lapack/attachments.hpp"

namespace ksweep::lapack {

// How the inputs of a described routine are made.
class InputPlan {
 public:
  // Throws std::logic_error if the description names something that does not exist.
  explicit InputPlan(const Signature& signature);

  // `may_fail` allows a preceding routine to give an info above 0.
  void fill(const Arguments& call, bool may_fail, Inputs& in) const;

 private:
  void make(const Arguments& call, size_t operand, Inputs& in) const;

  const InputSet* set_ = nullptr;
  std::vector<const Maker*> makers_;  // by operand; null if it has another source
};

// The corner of a matrix, with zeros where that is too small.
Matrix resized(const Matrix& matrix, int64_t rows, int64_t columns);

}  // namespace ksweep::lapack

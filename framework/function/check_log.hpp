// What a check expects of a call's outputs, for the tools that show it or write it into a program.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "operands/elements.hpp"

namespace ksweep {

// A matrix, as an operation on other matrices or as its elements.
struct Formula {
  std::string operation;  // "product", "adjoint"...; empty if it has `values`
  int64_t rows = 0;
  int64_t columns = 0;
  int64_t start = 0;             // of the part, if it is padded with zeros
  std::vector<Scalar> values{};  // by columns
  std::vector<Formula> parts{};
};

// The checks that run on this thread report to `current`, if it is set.
class CheckLog {
 public:
  static inline thread_local CheckLog* current = nullptr;
  // A solver's check then goes on past a failure.
  static bool is_lenient() { return current != nullptr && current->goes_on; }

  CheckLog() = default;
  CheckLog(const CheckLog&) = delete;
  CheckLog& operator=(const CheckLog&) = delete;
  virtual ~CheckLog() = default;

  // Each part of this element must be within `bound` of `expected`. An element that is right may be left out.
  virtual void element(const Elements& output, int64_t row, int64_t column, Scalar expected, double bound) = 0;
  // The same for a value that was taken from the output of this name.
  virtual void value(std::string_view name, int64_t at, Scalar got, Scalar expected, double bound) = 0;
  // The 1-norm of a matrix must be below `limit`. If there are several formulas, one is enough.
  virtual void residual(std::string_view name, long double norm, long double limit,
                        const std::function<std::vector<Formula>()>& formulas) = 0;

  bool goes_on = false;
};

}  // namespace ksweep

// Which flags rocsolver-bench takes for each function, and how it prints them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "function/problem.hpp"

namespace ksweep::rocsolver {

struct Parameter {
  std::string name;
  Option option;
  bool is_option = true;  // if not, ksweep's function lacks it, and it has no effect
  bool is_required = false;
  bool is_printed = true;
  std::string label{};          // of its column
  std::string needed_word{};    // if any, it is 0 unless a flag has this value
  std::string default_value{};  // of a leading dimension or a stride, for `evaluate`

  bool is_stride() const { return name.starts_with("stride"); }
};

// In the order in which the program prints them. Empty for a function that it lacks.
const std::vector<Parameter>& parameters_of(const Function& function);

// The least of some products, as in "lda*N" or "M-1,N-1", from the values that the problem has so far.
int64_t evaluate(std::string_view expression, const Problem& problem);

}  // namespace ksweep::rocsolver

// The functions of rocsolver-bench: which flags it takes for each, and how it prints them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "function/function.hpp"

namespace ksweep::rocsolver {

struct Parameter {
  std::string name;  // of ksweep's option
  Option option;
  std::string flag{};     // without dashes
  std::string label{};    // of its column
  bool is_option = true;  // if not, ksweep's function lacks it, and it has no effect
  bool is_required = false;
  bool is_printed = true;
  bool may_be_zero = false;     // a size at which the call still has work to do
  std::string required_with{};  // if any, it is required only with this flag and letter, as in "sideL"
  std::string other_letters{};  // pairs of a letter and the initial of the word that it stands for
  std::string needed_word{};    // if any, it is 0 unless the range has this value
  std::string default_value{};  // the least of some products, as in "lda*N" or "M-1,N-1"

  bool is_stride() const { return name.starts_with("stride"); }
  // The letters that the flag takes, with its default first.
  std::string letters() const;
  // Null if the function does not take that letter.
  const Value* choice_for(char letter) const;
};

struct BenchFunction {
  std::string name;
  const Function* first;              // ksweep's function, in its first precision
  std::vector<Parameter> parameters;  // in the order in which the program prints them

  // `name`, and the forms for batches.
  std::vector<std::string> names() const;
  // Null if there is none.
  const Function* in_precision(char letter) const;
};

const std::vector<BenchFunction>& bench_functions();

}  // namespace ksweep::rocsolver

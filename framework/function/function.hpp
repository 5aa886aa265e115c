#pragma once

#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/random_stream.hpp"
#include "ksweep/element_type.hpp"
#include "space/option.hpp"

namespace ksweep {

class Problem;

// How a sweep should treat a function that is unlike BLAS. Zero leaves a number to the sweep.
struct SweepHints {
  uint64_t random_cases = 0;
  int64_t largest_unlisted_size = 0;
  bool sizes_bound_each_other = false;  // so that many draws are illegal, and are made again
  // Between 0 and 1: the share of the usual probes that go into finding a cause, for a function whose calls are slow.
  double probing = 1;
  // How many times as long as for BLAS it takes to make and check an element, which limits the longest shapes.
  double element_cost = 1;
  // For a function that is less used: a sweep takes a sample of this many of its cases.
  uint64_t most_cases = 0;
  // The work, in operations, beyond which a case is kept only with a chance that falls as its work grows.
  double cheap_work = 0;
  // Now and then changes a random case into one that the options' walks do not give, as where options must go together.
  void (*vary_random_case)(const OptionSpace&, RandomStream&, std::vector<Value>& values) = nullptr;
};

// One function in one precision.
struct Function {
  OptionSpace space;
  std::string family;  // its name without the precision
  std::string summary{};
  const ElementType* type = nullptr;
  // Declares the operands and the meaning of a case. Null for a function that only a plugin knows.
  std::function<void(Problem&)> describe{};
  bool has_operands = true;  // false for a plugin's own function that can only be estimated
  // The options' defaults side by side, where a plugin has added options: a model has scores, and millions of cases.
  std::vector<Value> defaults{};
  std::string group{};  // the part of the catalogue, which --function takes too: "blas"
  SweepHints sweep{};
  std::string family_path{};       // of the shared library that describes it, unless it is built in
  bool has_only_contract = false;  // nothing judges its values, so its cases are `unchecked` at best
  // Set while this is an outline, which has no options, `describe` or hints. Making those for a thousand functions
  // would slow every start.
  std::function<void(Function&)> complete{};
};

inline void complete(Function& function) {
  if (const auto finish = std::exchange(function.complete, nullptr)) finish(function);
}

}  // namespace ksweep

// A function's operands in words, for `list`.
#pragma once

#include <string>
#include <vector>

#include "function/function.hpp"

namespace ksweep {

// A text that depends on flags has alternatives: "M x K if transA = n; K x M if transA = t or c".
struct ListedOperand {
  std::string name;
  std::string type;
  std::string access;
  std::string shape;
};

// Empty for a function that only a plugin knows.
std::vector<ListedOperand> listed_operands(const Function& function);

}  // namespace ksweep

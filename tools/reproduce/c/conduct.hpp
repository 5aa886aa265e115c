// The parts of a program that show a fault of conduct, as opposed to a wrong value. checks/ has ksweep's own.
#pragma once

#include "tools/reproduce/c/case_in_c.hpp"

namespace ksweep {

// How `call()`, which makes and checks the case, is run.
struct Conduct {
  std::vector<std::string> definitions{};
  std::string statements{};  // of main; empty if the case is simply made once
};

// `calling` is the value of that option. With `has_other_caller`, `other_call()` is to run beside it.
Conduct conduct_in_c(std::string_view calling, const Outcome& fault, const ProgramStyle& style, bool has_other_caller);

// Gives the library's malloc blocks that are full of NaN, and checks the bytes around them.
CodeParts watched_heap_in_c();

// For a routine that uses a variable which it has not set: NaN on the stack, or if it `varies` other numbers each time.
CodeParts filled_stack_in_c(bool varies);

}  // namespace ksweep

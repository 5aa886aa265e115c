// Batches for any function that describes one problem: each operand is repeated, and so is the meaning.
#pragma once

#include "function/problem.hpp"

namespace ksweep {

// --batch, --batching, --gap, and a stride for each of these operands. The members of any other are packed.
std::vector<Option> batch_options(const std::vector<std::string>& operands);

// For a function that has those options. Its sweeps share each input among the members, too.
void enable_batches(Function& function);

// Makes the problem that has just been described the batch that its options ask for.
void form_batch(Problem& problem);

}  // namespace ksweep

// What the solvers of every plugin need to know of a call.
#pragma once

#include <cctype>
#include <string_view>
#include <vector>

#include "ksweep/element_type.hpp"
#include "ksweep/plugin.hpp"

namespace ksweep::plugin {

// LAPACK's letter for the word of a flag.
inline char letter_of_word(std::string_view word) { return static_cast<char>(std::toupper(word[0])); }

// Every solver takes batches.
inline std::vector<Option> batch_options() { return {{.name = "batch"}, {.name = "batching"}}; }

// From an operand's first pointer to a member's.
inline int64_t member_bytes(const ksweep_operand& operand, int64_t member) {
  return operand.batch_offsets[member] * static_cast<int64_t>(element_size(operand.type));
}

}  // namespace ksweep::plugin

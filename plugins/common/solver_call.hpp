// What the solvers of every plugin need to know of a call.
#pragma once

#include <cctype>
#include <string_view>
#include <vector>

#include "ksweep/plugin.hpp"

namespace ksweep::plugin {

// LAPACK's letter for the word of a flag.
inline char letter_of_word(std::string_view word) { return static_cast<char>(std::toupper(word[0])); }

// Every solver takes batches.
inline std::vector<Option> batch_options() { return {{.name = "batch"}, {.name = "batching"}}; }

}  // namespace ksweep::plugin

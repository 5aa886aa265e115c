// What the solvers of every plugin need to know of a call.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "ksweep/plugin.hpp"

namespace ksweep::plugin {

struct SolverPrecision {
  char letter;
  ksweep_type type;
};

inline constexpr std::array<SolverPrecision, 4> solver_precisions{
    {{'s', KSWEEP_TYPE_F32}, {'d', KSWEEP_TYPE_F64}, {'c', KSWEEP_TYPE_C32}, {'z', KSWEEP_TYPE_C64}}};

// A routine's name in a precision: "heevd" for a complex "syevd", and "ungqr" for "orgqr".
std::string family_in(std::string_view real_family, ksweep_type type);

// The words of a table's list of arguments. One that starts with "r:" or "c:" is only for real or complex precisions.
std::vector<std::string> words_for(std::string_view arguments, ksweep_type type);

// LAPACK's letter for the word of a flag.
char letter_of_word(std::string_view word);

// Every solver takes batches.
std::vector<Option> batch_options();

// From an operand's first pointer to a member's.
int64_t member_bytes(const ksweep_operand& operand, int64_t member);

}  // namespace ksweep::plugin

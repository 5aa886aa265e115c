#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace ksweep {

// The harm that a fault does, the worst first. In the order of severity_names.
enum class Severity : uint8_t {
  wrong_answer,  // on ordinary data
  stray_write,
  crash,
  hang,
  side_effect,   // a leak, or a changed floating-point mode
  extreme_data,  // a wrong answer, but only on such data
  stray_read,    // outside an operand; it ends a program only if no memory is there
  refusal,
  empty_problem,
  illegal_argument,
  trait,  // a failure only under --strict
};

inline constexpr std::array<std::string_view, 11> severity_names{
    "wrong answer",  "stray write",      "crash", "hang", "side effect", "extreme data", "stray read", "refusal",
    "empty problem", "illegal argument", "trait"};

inline std::string_view name_of(Severity severity) { return severity_names.at(static_cast<size_t>(severity)); }

}  // namespace ksweep

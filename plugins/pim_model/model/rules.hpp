// Errors for parameters that break a rule, and integer arithmetic that reports overflow. Messages name options as
// typed.
#pragma once

#include <cstdint>
#include <string>

#include "ksweep/plugin.hpp"

namespace ksweep::pim {

// A value that its option never takes.
[[noreturn]] inline void refuse_value(const std::string& option, const std::string& why) {
  throw plugin::Error(KSWEEP_INVALID, "--" + option + ": " + why);
}

// Values that the machine cannot run together.
[[noreturn]] inline void refuse(const std::string& rule) { throw plugin::Error(KSWEEP_UNSUPPORTED, rule); }

[[noreturn, gnu::cold, gnu::noinline]] inline void refuse(const char* rule) { refuse(std::string(rule)); }

inline void require(bool holds, const char* rule) {
  if (!holds) refuse(rule);
}

inline constexpr const char* overflow_rule = "overflow: a count does not fit in 64 bits";

template <class... Rest>
int64_t product(int64_t first, Rest... rest) {
  require(!(__builtin_mul_overflow(first, rest, &first) || ...), overflow_rule);
  return first;
}

template <class... Rest>
int64_t sum(int64_t first, Rest... rest) {
  require(!(__builtin_add_overflow(first, rest, &first) || ...), overflow_rule);
  return first;
}

// Rounds towards +infinity, also below zero. The divisor is positive.
inline int64_t divide_up(int64_t dividend, int64_t divisor) {
  return dividend / divisor + (dividend % divisor > 0 ? 1 : 0);
}

inline bool divides(int64_t divisor, int64_t number) { return number % divisor == 0; }

inline double real(int64_t count) { return static_cast<double>(count); }

// The ceiling of a positive number, which is at least 1 even if that number has underflowed.
inline int64_t round_up(double number) {
  constexpr double limit = 0x1p63;
  require(number < limit, overflow_rule);
  const auto whole = static_cast<int64_t>(number);
  return real(whole) < number || whole == 0 ? whole + 1 : whole;
}

}  // namespace ksweep::pim

#include "findings/magnitude.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/usage_error.hpp"
#include "function/problem.hpp"

namespace ksweep {
namespace {

// How many times the recorded error another run may reach. An error is measured against its bound, which cancellation
// does not change; an exact result has only its own size to be measured against, which chance can make small.
constexpr double error_margin = 100;
constexpr double exact_error_margin = 1000;

std::string word_after(const std::string& reason, std::string_view mark) {
  const size_t start = reason.find(mark);
  if (start == std::string::npos) return "";
  const auto rest = reason.substr(start + mark.size());
  return rest.substr(0, rest.find_first_of(" ,;"));
}

// The relative error in "y(3): got 5, expected 4". Other reasons give 1.
double error_named_in(const std::string& reason) {
  const auto got = word_after(reason, ": got ");
  if (got.find("NaN") != std::string::npos || got.find("Inf") != std::string::npos) return HUGE_VAL;
  try {
    const Scalar left = parse_scalar(got);
    const Scalar right = parse_scalar(word_after(reason, ", expected "));
    return std::fmin(1, std::abs(left - right) / std::max(std::abs(left), std::abs(right)));
  } catch (const UsageError&) {
    return 1;
  }
}

// Of the widest output. A bound is a few times this, relative to the terms that were summed.
double roundoff_of(const Point& point) {
  thread_local Problem problem;
  problem.resolve(point.function(), point.to_case());
  int digits = 0;
  for (const auto& operand : problem.operands()) {
    if (operand.access != Access::read && !operand.type->is_integer) digits = std::max(digits, operand.type->digits);
  }
  return std::ldexp(1.0, -digits);
}

}  // namespace

Harm harm_of(const std::string& reason) {
  return reason.find(" on a read") != std::string::npos ? Harm::read : Harm::write;
}

Magnitude magnitude_of(const Failure& failure) {
  const auto& [point, outcome] = failure;
  // Where a write lands once Inf or NaN has spoilt an index is chance.
  if (outcome.ends_worker() && failure.has_undefined_result()) return {.harm = Harm::write};
  if (outcome.symptom == Symptom::crash) return {.harm = outcome.ends_worker() ? Harm::death : harm_of(outcome.reason)};
  const bool is_extreme = failure.has_extreme_data() || failure.severity() == Severity::extreme_data;
  if (outcome.symptom != Symptom::wrong_value || !outcome.other_callers.empty() || is_extreme) return {};
  const double named = error_named_in(outcome.reason);
  if (!outcome.error) return {.exact_error = named};
  return {.error = std::isinf(named) ? named : std::fmin(1, *outcome.error * roundoff_of(point))};
}

std::string worsening_of(const Magnitude& recorded, const Magnitude& seen) {
  if (recorded.harm != Harm::none && seen.harm > recorded.harm) {
    return fmt::format("it {}, where the entry only {}", harm_names.at(static_cast<size_t>(seen.harm)),
                       harm_names.at(static_cast<size_t>(recorded.harm)));
  }
  // One kind of error stands in for the other, if the entry has only one.
  const auto limit = (seen.error && recorded.error) || !recorded.exact_error ? recorded.error : recorded.exact_error;
  const double error = seen.error.value_or(seen.exact_error.value_or(0));
  if (!limit || error <= *limit * (seen.error ? error_margin : exact_error_margin)) return "";
  if (std::isinf(error)) return "it gives NaN or Inf, where the entry's values are finite";
  return fmt::format("its relative error reaches {:.1g}, where the entry has {:.1g}", error, *limit);
}

void compare_with_note(Cause& cause) {
  const std::string& note = cause.known->note;
  const Outcome& outcome = cause.smallest.outcome;
  if (outcome.symptom == Symptom::crash) {
    if (harm_of(note) == Harm::read && !outcome.ends_worker())
      cause.worsening = worsening_of({.harm = Harm::read}, cause.magnitude);
    return;
  }
  const auto worsening = worsening_of({.error = error_named_in(note)}, {.error = error_named_in(outcome.reason)});
  if (worsening.empty() || !names_finite_error(note)) return;
  if (word_after(note, ", expected ") == word_after(outcome.reason, ", expected ") ||
      !names_finite_error(outcome.reason)) {
    cause.worsening = worsening;
    return;
  }
  // Another version of ksweep gave the case other data, and cancellation may have magnified the same fault. An error on
  // inexact data is free of that, so it decides: it must leave a few digits right.
  constexpr double few_digits = 1e-3;
  cause.allowed_magnitude = {.error = few_digits / error_margin, .exact_error = 1};
}

bool names_finite_error(const std::string& reason) {
  return !word_after(reason, ", expected ").empty() && std::isfinite(error_named_in(reason));
}

}  // namespace ksweep

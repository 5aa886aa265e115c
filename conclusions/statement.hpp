// What a finding says of the cases that fail. It is checked against all the run's cases, and not only against the
// probes.
#pragma once

#include <span>

#include "findings/investigator.hpp"

namespace ksweep {

struct Statement {
  enum class Claim {
    always,           // the cases that meet a rule fail
    for_some_inputs,  // they do with some values of their operands
    by_rate,          // `share` of them do
    none,             // too few of them were run to say
  };
  std::vector<Rule> rules;  // a case that fails meets one of them
  Claim claim = Claim::always;
  double share = 1;         // 0 if it was not measured
  bool is_partial = false;  // some cases failed outside the rules too
};

// For the causes of one finding, the main one first.
Statement statement_of(std::span<const Cause* const> causes, const RunCases& run);

// Whether the rules are for the two orders, and the same but for flags and the names of sizes and operands.
bool are_twins(const Rule& one, const Rule& other, const OptionSpace& space);

}  // namespace ksweep

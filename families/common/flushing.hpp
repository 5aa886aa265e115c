#pragma once

#include "families/common/traits.hpp"
#include "function/meaning.hpp"

namespace ksweep {

// `judge(flushes)` gives the verdict on a library that keeps subnormal numbers, or on one that flushes them to zero.
// The second is asked for only if the first fails and the backend declares that trait.
template <class Judge>
Verdict allowing_for_flushing(const Allowances& allowances, Judge judge) {
  Verdict verdict = judge(false);
  if (verdict.holds() || !allowances.flushes_subnormals) return verdict;
  Verdict flushed = judge(true);
  flushed.trait = trait::flushes_subnormals;
  return flushed.holds() ? flushed : verdict;
}

}  // namespace ksweep

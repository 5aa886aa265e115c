#pragma once

#include "ksweep/plugin.hpp"

namespace ksweep::plugin {

// A = L U with no pivoting, by recursion on halves, in which the library's trsm and gemm do all the arithmetic. With
// the option nblocks, it factors or solves a block tridiagonal system in that way.
struct UnpivotedLu {
  void* trsm;
  void* gemm;

  void run(const Call& call) const;
};

}  // namespace ksweep::plugin

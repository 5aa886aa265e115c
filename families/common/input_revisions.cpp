// Add an entry whenever a case of some function gets other input values than before, with the next number as its rank.
#include "function/input_revision.hpp"

namespace ksweep {
namespace {

// Exact sums got two large terms that cancel, and stein got the eigenvalues that stebz would give.
const Registered<InputRevision> first_revision(
    1, {1, "gemm_hhs gemm_hss gemm_bbs gemm_bss dsdot sdsdot contraction reduction sstein dstein cstein zstein"});
// In large inexact solves, the right-hand sides of a row got one exponent.
const Registered<InputRevision> second_revision(2, {2, "strsm dtrsm ctrsm ztrsm"});

}  // namespace
}  // namespace ksweep

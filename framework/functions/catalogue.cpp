#include "functions/blas/gemm.hpp"
#include "functions/blas/routine.hpp"
#include "functions/function.hpp"

namespace ksweep {

const std::vector<Function>& catalogue() {
  static const auto functions = [] {
    std::vector<Function> all;
    blas::add_gemms(all);
    for (const auto& routines : {blas::level3(), blas::level2(), blas::level1()}) {
      for (const auto& routine : routines) blas::add_precisions(routine, all);
    }
    return all;
  }();
  return functions;
}

}  // namespace ksweep

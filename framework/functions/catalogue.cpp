#include "functions/blas/gemm.hpp"
#include "functions/blas/routine.hpp"
#include "functions/function.hpp"
#include "functions/lapack/routine.hpp"
#include "functions/tensor/functions.hpp"

namespace ksweep {
namespace {

void add_blas(std::vector<Function>& functions) {
  blas::add_gemms(functions);
  for (const auto& routines : {blas::level3(), blas::level2(), blas::level1()}) {
    for (const auto& routine : routines) blas::add_precisions(routine, functions);
  }
}

}  // namespace

const std::vector<Function>& catalogue() {
  static const auto functions = [] {
    std::vector<Function> all;
    const auto add_group = [&](std::string_view group, void (*add)(std::vector<Function>&)) {
      const size_t first = all.size();
      add(all);
      for (size_t i = first; i < all.size(); ++i) all[i].group = group;
    };
    add_group("blas", add_blas);
    add_group("solvers", lapack::add_solvers);
    add_group("tensors", tensor::add_functions);
    return all;
  }();
  return functions;
}

}  // namespace ksweep

#include "families/blas/gemm.hpp"
#include "families/blas/routine.hpp"
#include "function/catalogue.hpp"

namespace ksweep::blas {
namespace {

void add_functions(std::vector<Function>& functions) {
  add_gemms(functions);
  for (const auto& routines : {level3(), level2(), level1()}) {
    for (const auto& routine : routines) add_precisions(routine, functions);
  }
}

const Registered<BuiltInFamily> family_entry(10, {"blas", add_functions});

}  // namespace
}  // namespace ksweep::blas

#include "families/lapack/routine.hpp"
#include "function/catalogue.hpp"

namespace ksweep::lapack {
namespace {

const Registered<BuiltInFamily> family_entry(20, {"solvers", add_solvers});

}  // namespace
}  // namespace ksweep::lapack

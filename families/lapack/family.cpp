#include "functions/catalogue.hpp"
#include "functions/lapack/routine.hpp"

namespace ksweep::lapack {
namespace {

const Registered<BuiltInFamily> family_entry(20, {"solvers", add_solvers});

}  // namespace
}  // namespace ksweep::lapack

#include "families/tensor/functions.hpp"
#include "function/catalogue.hpp"

namespace ksweep::tensor {
namespace {

const Registered<BuiltInFamily> family_entry(30, {"tensors", add_functions});

}  // namespace
}  // namespace ksweep::tensor

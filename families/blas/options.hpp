#pragma once

#include <vector>

#include "signatures/signature.hpp"
#include "space/option.hpp"

namespace ksweep::blas {

// All the options of a function that has this signature. Their order is part of each problem's key.
std::vector<Option> options_of(const Signature& signature);

}  // namespace ksweep::blas

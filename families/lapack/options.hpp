#pragma once

#include <string_view>

#include "families/lapack/inputs/recipe.hpp"
#include "space/option.hpp"

namespace ksweep::lapack {

bool is_option_name(std::string_view name);
// Most sizes have no default yet.
const Option& option_named(std::string_view name);
Option matrix_option(MatrixKinds kinds, bool is_complex);

}  // namespace ksweep::lapack

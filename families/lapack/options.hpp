#pragma once

#include <string_view>

#include "families/lapack/inputs/recipe.hpp"
#include "space/option.hpp"

namespace ksweep::lapack {

// A size or a leading dimension has no default yet.
const Option& option_named(std::string_view name);
Option matrix_option(MatrixKinds kinds, bool is_complex);
// What rocsolver-bench takes for a stride that is not given.
std::string_view usual_stride(std::string_view name);

}  // namespace ksweep::lapack

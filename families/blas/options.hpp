#pragma once

#include <string_view>
#include <vector>

#include "space/option.hpp"

namespace ksweep::blas {

// The options for Routine::options.
std::vector<Option> options_named(std::string_view names, bool is_complex);

}  // namespace ksweep::blas

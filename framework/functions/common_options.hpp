#pragma once

#include <string_view>

#include "space/option.hpp"

namespace ksweep {

// An option whose default and walk are given as on the command line. A choice's walk is its words.
Option make_option(std::string name, Kind kind, Role role, std::string_view default_value, std::string_view walk,
                   std::string help);

// --data, --draw and --guard, which every function with operands has.
void add_common_options(OptionSpace& space);

}  // namespace ksweep

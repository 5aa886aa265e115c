#pragma once

#include <string_view>

#include "space/option.hpp"

namespace ksweep {

// What a sweep tries for the options of these roles, unless a function needs other values.
namespace usual_walk {
// Every remainder of tiles up to 32 wide, and both sides of the usual block boundaries.
inline constexpr std::string_view sizes = "0:33,47:49,63:70,95:97,127:129,192,193,255:257,385,511:513";
// Special values, values that keep a case exact, a general one, and ones that a sloppy test takes for 1 or 0.
inline constexpr std::string_view real_scalars = "1,0,-1,2,0.5,-2,1.1,1.0001,1e-20";
inline constexpr std::string_view complex_scalars = "1,0,-1,2,0.5,-2,i,1+i,1-2i,-0.5+2i,1.1,0.7-0.9i,1.0001,1e-20";
inline constexpr std::string_view paddings = "0,1,2,3,4,7,16,33";
}  // namespace usual_walk

// An option whose default and walk are given as on the command line. A choice's walk is its words.
Option make_option(std::string name, Kind kind, Role role, std::string_view default_value, std::string_view walk,
                   std::string help);

// --data, --draw and --guard, which every function with operands has.
void add_common_options(OptionSpace& space);

}  // namespace ksweep

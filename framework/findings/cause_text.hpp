#pragma once

#include "findings/cause.hpp"

namespace ksweep {

// "wrong value when K % 4 = 1", for the causes of one finding, the main one first.
std::string describe(const std::vector<const Cause*>& causes);

}  // namespace ksweep

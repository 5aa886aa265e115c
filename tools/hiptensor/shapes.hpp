// Lengths, Strides, Modes, Permuted Dims and Output Dims as the options --extents, --strides and --modes.
#pragma once

#include "space/suite.hpp"
#include "tools/hiptensor/entries.hpp"

namespace ksweep::hiptensor {

// Each of these is walked in turn, through the product of its axes.
using ShapeAxes = std::vector<std::vector<AxisText>>;

// Zipped lists make one table, in which the shorter ones repeat their last entry.
ShapeAxes read_shapes(const File& file, bool is_zipped);

}  // namespace ksweep::hiptensor

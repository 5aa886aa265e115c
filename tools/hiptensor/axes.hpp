// The lists other than shapes, as axes of a walk.
#pragma once

#include "space/suite.hpp"
#include "tools/hiptensor/entries.hpp"

namespace ksweep::hiptensor {

void check_log_levels(const File& file);

// Each row has the type, the compute type and, for a contraction, the form.
AxisText types_axis(const File& file);
AxisText operators_axis(const File& file);
AxisText algorithms_axis(const File& file);
AxisText workspaces_axis(const File& file);
// Nothing if the file has no Memory Layout.
std::optional<AxisText> order_axis(const File& file);

// `key` is Alphas, Betas or Gammas.
AxisText scalars_axis(const File& file, std::string_view key, bool keeps_imaginary);

}  // namespace ksweep::hiptensor

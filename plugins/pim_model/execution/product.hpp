// A standard gemv or gemm as a product on the machine: op(A) is the weights, and the columns of op(B) the vectors.
#pragma once

#include <optional>

#include "pim_model/model/estimate.hpp"

namespace ksweep::pim {

// Any size may be 0.
Gemv shape_of(const plugin::Call& call);
Formats formats_of(const plugin::Call& call);

// `estimate` gives the placement, and is empty if a size is 0. Returns the commands, if any were needed.
std::optional<Commands> execute(const Machine& machine, const std::optional<Estimate>& estimate,
                                const plugin::Call& call);

}  // namespace ksweep::pim

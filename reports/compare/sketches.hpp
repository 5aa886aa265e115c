// Compares the numbers that `sketch_of` gives in place of inexact outputs.
#pragma once

#include <optional>
#include <span>

namespace ksweep {

// Earlier versions wrote no intervals for an unchecked output. In 16 bits the sums alone miss a row of zeros, so such a
// sketch can show that answers differ, but not that they agree.
bool is_coarse_sketch(std::span<const double> sketch);

// None if the sketches show neither. `are_checked`: both answers passed a check.
std::optional<bool> sketches_agree(std::span<const double> left, std::span<const double> right, bool are_checked);

}  // namespace ksweep

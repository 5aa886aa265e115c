#pragma once

#include <functional>
#include <span>

#include "findings/cause.hpp"

namespace ksweep {

// A short rule that includes as few passing samples as possible, and then as many failing ones as possible. It always
// includes the anchors, which are failing cases that it must explain.
Rule fit_rule(std::span<const Point> anchors, std::span<const Sample> samples);

// `rule` with up to `most` further conditions, on the options that `may_name` allows. The failing cases meet
// them, except for the share `outliers`, and so many passing ones break each that this is no chance.
Rule common_rule(std::span<const Point> failing, std::span<const Point> passing, Rule rule, size_t most,
                 double outliers, const std::function<bool(const Option&)>& may_name);

}  // namespace ksweep

#pragma once

#include <functional>
#include <span>

#include "findings/cause.hpp"

namespace ksweep {

// A short rule that includes as few passing samples as possible, and then as many failing ones as possible. It always
// includes the anchors, which are failing cases that it must explain.
Rule fit_rule(std::span<const Point> anchors, std::span<const Sample> samples);

// `rule` with up to `most` further conditions, on the options that `may_name` allows. All the failing cases meet each
// one, and so many passing ones break it that this is no chance.
Rule common_rule(std::span<const Point> failing, std::span<const Point> passing, Rule rule, size_t most,
                 const std::function<bool(const Option&)>& may_name);

}  // namespace ksweep

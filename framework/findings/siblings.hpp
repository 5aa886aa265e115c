// The precisions of one routine are siblings. They often share a fault, which is then diagnosed once.
#pragma once

#include "findings/cause.hpp"

namespace ksweep {

bool are_siblings(const Function& one, const Function& other);
// The same case or rule for a sibling; nothing if it has no such one.
std::optional<Point> translate(const Point& point, const Function& sibling);
std::optional<Rule> translate(const Rule& rule, const OptionSpace& space, const OptionSpace& sibling);
// Whether the cause's rule holds for the case of a sibling.
bool holds_for_sibling(const Cause& cause, const Point& point);

}  // namespace ksweep

#pragma once

#include "results/condition.hpp"

namespace ksweep {

// What some cases have in common. It describes failures whose cause was not looked for, so that a baseline which
// expects them does not excuse others.
class Hull {
 public:
  void add(const Point& point);
  // The words and scalars that were seen, and the range of each integer. Every added case meets it.
  Rule rule(const OptionSpace& space) const;

 private:
  std::vector<std::vector<Value>> seen_;  // by option; of an integer, the least and the greatest
};

}  // namespace ksweep

#pragma once

#include <bitset>

#include "results/condition.hpp"

namespace ksweep {

// The values that the options had in some cases. They describe failures whose cause was not looked for, so that a
// baseline which expects those does not excuse others.
class SeenValues {
 public:
  void add(const Point& point);
  // The words and scalars that were seen, the range of each integer, and the remainders of each size. Every added case
  // meets it.
  Rule rule(const OptionSpace& space) const;

 private:
  static constexpr int64_t modulus = 8;
  struct Seen {
    std::vector<Value> values;  // of an integer, the least and the greatest
    std::bitset<modulus> remainders;
  };

  std::vector<Seen> seen_;  // by option
  double count_ = 0;
};

// Whether it could well be by chance that so many cases all have a property which this share of all cases has.
bool may_be_chance(double share, double count);

}  // namespace ksweep

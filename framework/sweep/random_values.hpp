#pragma once

#include "base/random_stream.hpp"
#include "space/option.hpp"

namespace ksweep {

// Draws from a list of an option's values, favouring those that make a case cheap or that take common fast paths.
class RandomValues {
 public:
  RandomValues(const Option& option, std::vector<Value> values);

  const std::vector<Value>& values() const { return values_; }
  const Value& draw(RandomStream& rng) const;
  // Avoids the option's trivial value, if it has others.
  const Value& draw_nontrivial(RandomStream& rng) const;

 private:
  std::vector<Value> values_;
  std::vector<uint64_t> weight_up_to_;
  Value trivial_;
};

// Whether the value is a kind of data that is out of the ordinary.
bool is_extreme(const Option& option, const Value& value);

// The values of an option's walk that are legal for this function.
struct Function;
std::vector<Value> legal_walk(const Function& function, size_t option);

}  // namespace ksweep

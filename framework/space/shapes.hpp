#pragma once

#include <optional>
#include <vector>

#include "base/random_stream.hpp"
#include "space/value.hpp"

namespace ksweep {

// Sweeps and findings change one option at a time. A function whose options of Role::shape must fit each other, as a
// tensor's modes, extents and strides must, changes those itself.
class Shapes {
 public:
  using Values = std::vector<Value>;  // by option; an empty one is at its default

  Shapes() = default;
  Shapes(const Shapes&) = delete;
  Shapes& operator=(const Shapes&) = delete;
  virtual ~Shapes() = default;

  // Gives a case a random shape, and mends other options that do not go together. Those that are named stay.
  virtual void draw(RandomStream& rng, const std::vector<bool>& is_named, std::optional<int64_t> largest_size,
                    Values& values) const = 0;
  // Gives this size to one extent of a legal case: the one at `which`, modulo their number.
  virtual void stretch(uint64_t /*which*/, int64_t /*size*/, Values& /*values*/) const {}
  // These two take a legal case, and may give illegal ones.
  // Makes one small change to the shape.
  virtual void vary(RandomStream& rng, Values& values) const = 0;
  // Simpler cases, the most simplified first. Taking one again and again always comes to an end.
  virtual std::vector<Values> simpler(const Values& values) const = 0;
};

}  // namespace ksweep

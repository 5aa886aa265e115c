#pragma once

#include <vector>

#include "ksweep/plugin.hpp"

namespace ksweep::plugin {

// The host puts NaN in the elements of an input that a routine must ignore, such as those above a reflector. LAPACKE's
// plain form may search that whole input for NaN, so for its calls they hold a large number.
class IgnoredElements {
 public:
  // They are told from poison, and from NaN that was computed, by their bits.
  void find(const Call& call);
  void clear() { parts_.clear(); }
  void hide() const { replace(false); }
  // Those that the call has overwritten stay as they are.
  void restore() const { replace(true); }

 private:
  struct Part {
    std::byte* address;
    bool is_single;
  };

  void replace(bool restores) const;

  std::vector<Part> parts_;
};

}  // namespace ksweep::plugin

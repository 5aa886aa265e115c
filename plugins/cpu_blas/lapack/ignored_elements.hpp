#pragma once

#include <vector>

#include "ksweep/plugin.hpp"
#include "signatures/signature.hpp"

namespace ksweep::plugin {

// The host puts NaN in the elements of an input that a routine must ignore, such as those above a reflector. LAPACKE's
// plain form documents that it refuses an input matrix with any NaN, so for its calls they hold a large number. The
// NaN stays in padding, in outputs, and where `uplo` or the storage says that there is no element.
class IgnoredElements {
 public:
  void find(const Signature& routine, const Call& call);
  void clear() { parts_.clear(); }
  void hide() const;
  // Those that the call has overwritten stay as they are.
  void restore() const;

 private:
  // A real number, or half of a complex one.
  struct Part {
    std::byte* address;
    size_t bytes;
    uint64_t bits;
  };

  void find_in(const ksweep_operand& operand, bool takes_poison);

  std::vector<Part> parts_;
};

}  // namespace ksweep::plugin

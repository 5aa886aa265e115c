#pragma once

#include <vector>

#include "ksweep/plugin.hpp"

namespace ksweep::plugin {

// A part of A that LAPACK leaves alone, and that a vendor documents as overwritten.
enum class Spoils { nothing, other_triangle, unit_diagonal };

// A copy of that part, from before the call.
class SpoiledPart {
 public:
  SpoiledPart(Spoils part, const Call& call);
  static bool exists(Spoils part, const Call& call);
  void restore() const;

 private:
  std::vector<std::byte> download() const;

  Spoils part_;
  const ksweep_operand* matrix_;
  bool is_below_;
  std::vector<std::byte> saved_;
};

}  // namespace ksweep::plugin

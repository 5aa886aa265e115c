#pragma once

#include <vector>

#include "ksweep/plugin.hpp"

namespace ksweep::plugin {

// A copy of the triangle of A that a call is not given, for a library that is allowed to overwrite it.
class OtherTriangle {
 public:
  explicit OtherTriangle(const Call& call);
  void restore() const;

 private:
  std::vector<std::byte> download() const;

  const ksweep_operand* matrix_;
  bool is_below_;
  std::vector<std::byte> saved_;
};

}  // namespace ksweep::plugin

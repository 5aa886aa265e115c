#pragma once

#include "families/lapack/attachments.hpp"

namespace ksweep::lapack {

// The operands of a call, with a plain triangle in place of each one in rectangular full packed storage.
class UnpackedOperands {
 public:
  UnpackedOperands(const Arguments& call, OperandValues operands);

  OperandValues all() const { return all_; }
  // Writes the triangles back.
  void pack() const;

 private:
  struct Triangle {
    size_t operand;
    std::vector<std::byte> memory;
  };

  void copy(const Triangle& triangle, bool packs) const;

  const Arguments* call_;
  OperandValues packed_;
  std::vector<Elements> all_;
  std::vector<Triangle> triangles_;
};

}  // namespace ksweep::lapack

// A call's modes, extents and strides, in a form in which each can be changed and the others still fit.
#pragma once

#include "base/random_stream.hpp"
#include "families/tensor/geometry.hpp"

namespace ksweep::tensor {

// One mode's stride, relative to the modes that are faster.
struct Spacing {
  char label;
  int64_t gap = 0;   // beyond what those span
  int64_t sign = 1;  // 0 repeats the elements
};

struct Arrangement {
  Geometry geometry;
  std::vector<std::vector<Spacing>> spacings;  // by tensor, the fastest mode first; none if it is packed

  explicit Arrangement(Geometry packed) : geometry(std::move(packed)), spacings(geometry.signature->tensors.size()) {}

  // Modes that interleave come out nested.
  void take_strides(size_t tensor, const std::vector<int64_t>& strides);
  // None if it is packed.
  std::vector<int64_t> strides_of(size_t tensor) const;

  // `tensors` names those that get the mode, of A, B and D; the others follow them.
  void add_mode(std::string_view tensors, int64_t extent);
  void drop_mode(char label);
  // In the tensor, and in one that must have the same labels.
  void swap_modes(size_t tensor, size_t first, size_t second);
  // Whether the tensor's labels are its own to choose.
  bool is_written(size_t tensor) const;
};

// Sweeps draw mostly small ones.
Arrangement random_modes(const Signature& signature, bool by_rows, RandomStream& rng);
void draw_extents(Geometry& geometry, int64_t largest, RandomStream& rng);
void draw_spacing(Arrangement& arrangement, size_t tensor, RandomStream& rng);
void change_one_thing(Arrangement& arrangement, RandomStream& rng);

// The boldest steps first.
std::vector<Arrangement> simpler_than(const Arrangement& arrangement);

}  // namespace ksweep::tensor

// Where the elements of a tensor lie. All distances count elements.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "base/parallel.hpp"

namespace ksweep {

class TensorLayout {
 public:
  // `compact_order` lists the modes as the compact form runs through them, the fastest first.
  TensorLayout(std::vector<int64_t> extents, std::vector<int64_t> strides, std::vector<size_t> compact_order);

  const std::vector<int64_t>& extents() const { return extents_; }
  const std::vector<int64_t>& strides() const { return strides_; }
  // These two are capped at `unbounded`. If either reaches it, the other functions must not be used.
  int64_t count() const { return count_; }
  int64_t span() const { return span_; }
  // The place of the element whose indices are all 0.
  int64_t origin() const { return origin_; }
  // Whether two elements share a place. A huge tensor whose modes interleave is taken to overlap.
  bool overlaps() const { return overlaps_; }
  bool has_gaps() const { return overlaps_ || span_ != count_; }
  bool is_compact() const { return runs_.size() == 1 && runs_[0].stride == 1; }

  // These take an element's place in the compact form.
  std::vector<int64_t> indices_of(int64_t at) const;
  int64_t place_of(int64_t at) const;

  // Calls visit(place, place in the compact form, length) on pieces that are contiguous in both, perhaps from several
  // threads. It goes tile by tile, so that neither side misses the cache for each element.
  template <class Visit>
  void for_each_piece(Visit visit) const {
    const Run inner = runs_[0];
    const Run across = runs_.size() > 1 ? runs_[1] : Run{};
    in_parallel(strip_count(), count_, [&](int64_t begin, int64_t end) {
      Strip strip(*this, begin);
      for (int64_t left = end - begin; left > 0; --left, strip.advance()) {
        const int64_t width = std::min(tile, across.extent - strip.first);
        const int64_t place = strip.place + strip.first * across.stride;
        const int64_t at = strip.at + strip.first * across.step;
        for (int64_t j = 0; inner.stride == 1 && j < width; ++j)
          visit(place + j * across.stride, at + j * across.step, inner.extent);
        for (int64_t top = 0; inner.stride != 1 && top < inner.extent; top += tile) {
          const int64_t bottom = std::min(top + tile, inner.extent);
          for (int64_t j = 0; j < width; ++j) {
            for (int64_t i = top; i < bottom; ++i)
              visit(place + j * across.stride + i * inner.stride, at + j * across.step + i, int64_t{1});
          }
        }
      }
    });
  }

 private:
  static constexpr int64_t tile = 16;

  // Modes that follow each other both in the buffer and in the compact form.
  struct Run {
    int64_t extent = 1;
    int64_t stride = 1;
    int64_t step = 1;  // in the compact form
  };
  // One unit of work: all of the first run, a tile's width of the second from `first` on, and one index of each other
  // run.
  struct Strip {
    Strip(const TensorLayout& layout, int64_t number);
    void advance();

    const std::vector<Run>* runs;
    std::vector<int64_t> indices;
    int64_t first = 0;
    int64_t place;
    int64_t at = 0;
  };

  void find_runs();
  bool find_overlap() const;
  int64_t strip_count() const;

  std::vector<int64_t> extents_;
  std::vector<int64_t> strides_;
  std::vector<size_t> compact_order_;
  std::vector<Run> runs_;  // the compact form's fastest, then the others by stride
  int64_t count_ = 1;
  int64_t span_ = 1;
  int64_t origin_ = 0;
  bool overlaps_ = false;
};

}  // namespace ksweep

#include "operands/tensor_layout.hpp"

#include <cstdlib>
#include <utility>

#include "operands/layout.hpp"

namespace ksweep {

TensorLayout::TensorLayout(std::vector<int64_t> extents, std::vector<int64_t> strides,
                           std::vector<size_t> compact_order)
    : extents_(std::move(extents)), strides_(std::move(strides)), compact_order_(std::move(compact_order)) {
  if (std::ranges::count(extents_, 0) > 0) {
    count_ = span_ = 0;
    runs_ = {{.extent = 0}};
    return;
  }
  for (size_t mode = 0; mode < extents_.size(); ++mode) {
    const int64_t reach = saturating_product(extents_[mode] - 1, std::abs(std::max(strides_[mode], -unbounded)));
    count_ = saturating_product(count_, extents_[mode]);
    span_ = std::min(span_ + reach, unbounded);
    origin_ += strides_[mode] < 0 ? reach : 0;
  }
  if (count_ < unbounded && span_ < unbounded) find_runs();
  if (runs_.empty()) runs_.emplace_back();
  overlaps_ = find_overlap();
}

void TensorLayout::find_runs() {
  int64_t step = 1;
  for (const size_t mode : compact_order_) {
    if (extents_[mode] == 1) continue;
    if (!runs_.empty() && runs_.back().stride * runs_.back().extent == strides_[mode]) {
      runs_.back().extent *= extents_[mode];
    } else {
      runs_.push_back({extents_[mode], strides_[mode], step});
    }
    step *= extents_[mode];
  }
  if (runs_.size() > 2)
    std::ranges::sort(runs_.begin() + 1, runs_.end(), {}, [](const Run& run) { return std::abs(run.stride); });
}

bool TensorLayout::find_overlap() const {
  auto sorted = runs_;
  std::ranges::sort(sorted, {}, [](const Run& run) { return std::abs(run.stride); });
  int64_t reach = 0;
  bool is_nested = true;
  for (const Run& run : sorted) {
    is_nested &= std::abs(run.stride) > reach;
    reach += (run.extent - 1) * std::abs(run.stride);
  }
  if (is_nested) return false;
  constexpr int64_t most_searched = int64_t{1} << 24;
  if (count_ > span_ || span_ > most_searched) return true;
  std::vector<bool> is_taken(span_);
  for (int64_t at = 0; at < count_; ++at) {
    const int64_t place = place_of(at);
    if (is_taken[place]) return true;
    is_taken[place] = true;
  }
  return false;
}

std::vector<int64_t> TensorLayout::indices_of(int64_t at) const {
  std::vector<int64_t> indices(extents_.size());
  for (const size_t mode : compact_order_) indices[mode] = std::exchange(at, at / extents_[mode]) % extents_[mode];
  return indices;
}

int64_t TensorLayout::place_of(int64_t at) const {
  int64_t place = origin_;
  for (const Run& run : runs_) place += at / run.step % run.extent * run.stride;
  return place;
}

int64_t TensorLayout::strip_count() const {
  if (runs_.size() == 1) return 1;
  return count_ / runs_[0].extent / runs_[1].extent * ((runs_[1].extent + tile - 1) / tile);
}

TensorLayout::Strip::Strip(const TensorLayout& layout, int64_t number)
    : runs(&layout.runs_), indices(runs->size()), place(layout.origin_) {
  for (size_t i = 1; i < runs->size(); ++i) {
    const Run& run = (*runs)[i];
    const int64_t count = i == 1 ? (run.extent + tile - 1) / tile : run.extent;
    indices[i] = std::exchange(number, number / count) % count;
    if (i == 1) {
      first = indices[i] * tile;
    } else {
      place += indices[i] * run.stride;
      at += indices[i] * run.step;
    }
  }
}

void TensorLayout::Strip::advance() {
  if (runs->size() == 1 || (first += tile) < (*runs)[1].extent) return;
  first = 0;
  for (size_t i = 2; i < runs->size(); ++i) {
    const Run& run = (*runs)[i];
    const int64_t move = indices[i] + 1 < run.extent ? 1 : -indices[i];
    indices[i] += move;
    place += move * run.stride;
    at += move * run.step;
    if (move == 1) return;
  }
}

}  // namespace ksweep

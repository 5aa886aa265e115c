#include "supervisor/share.hpp"

namespace ksweep {

Share::Share(uint64_t walk_size, Shard shard) : shard_(shard), size_(shard.size_in(walk_size)), remaining_(size_) {
  if (size_ > 0) first_by_end_[size_] = 0;
}

uint64_t Share::take_next() {
  const uint64_t index = shard_.index_in(first_by_end_.begin()->second);
  take(index);
  return index;
}

bool Share::take(uint64_t index) {
  const auto round = shard_.round_of(index);
  const auto range = round ? first_by_end_.upper_bound(*round) : first_by_end_.end();
  if (range == first_by_end_.end() || range->second > *round) return false;
  if (range->second < *round) first_by_end_.emplace_hint(range, *round, range->second);
  range->second = *round + 1;
  if (range->second == range->first) first_by_end_.erase(range);
  --remaining_;
  return true;
}

}  // namespace ksweep

#pragma once

#include <map>

#include "results/shard.hpp"

namespace ksweep {

// The indices of a walk that this process has yet to run: its shard's, less those that an earlier run finished.
class Share {
 public:
  Share(uint64_t walk_size, Shard shard);

  uint64_t size() const { return size_; }
  uint64_t remaining() const { return remaining_; }
  // Takes the least index. There must be one.
  uint64_t take_next();
  // Takes that index. Returns false if it is not among them.
  bool take(uint64_t index);

 private:
  Shard shard_;
  uint64_t size_;
  uint64_t remaining_;
  std::map<uint64_t, uint64_t> first_by_end_;  // the ranges of the shard's rounds that are left
};

}  // namespace ksweep

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace ksweep {

// One of several parts of a walk. Each round of `count` cases gives one to every shard, and starts at a random shard,
// so that no shard always gets the largest value of an option.
struct Shard {
  static constexpr uint64_t most = 1'000'000;

  uint64_t number = 1;  // from 1
  uint64_t count = 1;

  // "2/4". Throws UsageError.
  static Shard parse(std::string_view text);
  std::string text() const;

  // How many cases of a walk it has.
  uint64_t size_in(uint64_t walk_size) const;
  // The index of its case in a round.
  uint64_t index_in(uint64_t round) const;
  // The round of an index, if the case is this shard's.
  std::optional<uint64_t> round_of(uint64_t index) const;
  bool operator==(const Shard&) const = default;
};

// A process's place in a job of several.
struct Rank {
  Shard shard{};
  // Among the launcher's processes on this machine.
  std::optional<uint64_t> local_rank{};
  uint64_t local_count = 1;
  bool ends_together = false;  // the launcher kills the others when one exits with any status but 0
};

}  // namespace ksweep

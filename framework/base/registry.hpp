#pragma once

#include <algorithm>
#include <vector>

namespace ksweep {

// A family or tool adds to the program by defining a static one of these, so the framework need not name it.
template <class Item>
class Registered {
 public:
  // Items are listed by rank, since the order in which they register is the linker's.
  Registered(int rank, Item item) noexcept {
    auto& [ranks, items] = lists();
    const auto place = std::ranges::upper_bound(ranks, rank) - ranks.begin();
    ranks.insert(ranks.begin() + place, rank);
    items.insert(items.begin() + place, std::move(item));
  }

  static const std::vector<Item>& all() { return lists().second; }

 private:
  static auto& lists() {
    static std::pair<std::vector<int>, std::vector<Item>> ranks_and_items;
    return ranks_and_items;
  }
};

}  // namespace ksweep

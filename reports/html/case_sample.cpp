#include "reports/html/case_sample.hpp"

namespace ksweep {

void CaseSample::offer(std::string_view group, uint64_t lot, const std::function<PageRow()>& render) {
  auto found = places_.find(group);
  if (found == places_.end()) found = places_.emplace(group, places_.size()).first;
  Group& own = groups_[found->second];
  if (lot > own.highest_lot) return;
  resize(found->second, own.bytes + own.rows.emplace(lot, render())->second.json.size());
  while (bytes_ > most_bytes_) {
    const size_t place = by_bytes_.rbegin()->second;
    Group& fullest = groups_[place];
    const auto last = std::prev(fullest.rows.end());
    fullest.highest_lot = last->first;
    resize(place, fullest.bytes - last->second.json.size());
    fullest.rows.erase(last);
  }
}

void CaseSample::resize(size_t group, size_t bytes) {
  size_t& held = groups_[group].bytes;
  by_bytes_.erase({held, group});
  bytes_ = bytes_ - held + bytes;
  held = bytes;
  by_bytes_.emplace(held, group);
}

void CaseSample::append_to(std::vector<const PageRow*>& rows) const {
  for (const auto& [place, group] : groups_) {
    for (const auto& [lot, row] : group.rows) rows.push_back(&row);
  }
}

}  // namespace ksweep

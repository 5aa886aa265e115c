#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "reports/html/page_row.hpp"

namespace ksweep {

// All the rows that it is offered if they fit, and otherwise a random sample that gives each group equal room.
class CaseSample {
 public:
  explicit CaseSample(size_t most_bytes) : most_bytes_(most_bytes) {}

  // `lot` is a hash; the rows with the lowest stay. `render` is called only if the row may stay.
  void offer(std::string_view group, uint64_t lot, const std::function<PageRow()>& render);
  void append_to(std::vector<const PageRow*>& rows) const;

 private:
  struct Group {
    std::multimap<uint64_t, PageRow> rows;  // by lot
    size_t bytes = 0;
    uint64_t highest_lot = UINT64_MAX;  // that may still enter
  };

  void resize(size_t group, size_t bytes);

  size_t most_bytes_;
  size_t bytes_ = 0;
  std::map<std::string, size_t, std::less<>> places_;
  std::map<size_t, Group> groups_;
  std::set<std::pair<size_t, size_t>> by_bytes_;  // each group's bytes and place
};

}  // namespace ksweep

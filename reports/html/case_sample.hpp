#pragma once

#include <functional>
#include <map>
#include <queue>
#include <string>
#include <string_view>
#include <vector>

namespace ksweep {

// The rows that the page lists: all of them if they fit in a few megabytes, and otherwise a random sample of each
// function, in which failures take the most room.
class CaseSample {
 public:
  enum class Interest : uint8_t { ordinary, slower, wrong };

  struct Row {
    uint64_t lot;  // a hash; the rows with the lowest stay
    uint64_t index;
    std::string json;
    bool operator<(const Row& other) const { return lot < other.lot; }
  };

  // `render` is called only if the row may stay.
  void offer(std::string_view function, Interest interest, uint64_t lot, uint64_t index,
             const std::function<std::string()>& render);

  uint64_t offered() const { return offered_; }
  // In walk order. It leaves the sample empty.
  std::vector<Row> take_rows();

 private:
  struct Stratum {
    std::priority_queue<Row> rows;
    size_t bytes = 0;
    uint64_t highest_lot = UINT64_MAX;  // that may still enter
  };

  void drop_one();

  std::map<std::pair<std::string, Interest>, Stratum> strata_;
  size_t bytes_ = 0;
  uint64_t offered_ = 0;
};

}  // namespace ksweep

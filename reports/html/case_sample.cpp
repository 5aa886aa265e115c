#include "reports/html/case_sample.hpp"

#include <algorithm>

namespace ksweep {
namespace {

constexpr size_t most_sample_bytes = size_t{6} << 20U;

}  // namespace

void CaseSample::offer(std::string_view function, Interest interest, uint64_t lot, uint64_t index,
                       const std::function<std::string()>& render) {
  ++offered_;
  Stratum& stratum = strata_[{std::string(function), interest}];
  if (lot > stratum.highest_lot) return;
  Row row{lot, index, render()};
  stratum.bytes += row.json.size();
  bytes_ += row.json.size();
  stratum.rows.push(std::move(row));
  while (bytes_ > most_sample_bytes) drop_one();
}

void CaseSample::drop_one() {
  constexpr size_t room_for_wrong = 4;
  const auto crowding = [](const auto& entry) {
    return entry.second.bytes * (entry.first.second == Interest::wrong ? 1 : room_for_wrong);
  };
  Stratum& fullest = std::ranges::max_element(strata_, {}, crowding)->second;
  const Row& row = fullest.rows.top();
  fullest.highest_lot = row.lot;
  fullest.bytes -= row.json.size();
  bytes_ -= row.json.size();
  fullest.rows.pop();
}

std::vector<CaseSample::Row> CaseSample::take_rows() {
  std::vector<Row> all;
  for (auto& [kind, stratum] : strata_) {
    for (; !stratum.rows.empty(); stratum.rows.pop()) all.push_back(stratum.rows.top());
  }
  std::ranges::sort(all, {}, [](const Row& row) { return std::pair(row.index, row.lot); });
  return all;
}

}  // namespace ksweep

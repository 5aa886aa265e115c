#pragma once

#include <map>
#include <string>
#include <vector>

#include "reports/terminal.hpp"
#include "results/records.hpp"

namespace ksweep {

// Counts one backend's cases by function and status, for the console's table.
class FunctionCounts {
 public:
  void add(const CaseRecord& record) { add(record.function, record.index, record.outcome); }
  // For rows of another kind, such as backends. They are shown in the order of their least index.
  void add(std::string_view name, uint64_t index, const Outcome& outcome);
  const Totals& totals() const { return totals_; }
  // Unless it is to be whole, a long table gives rows only to a few functions that fail, and adds up the others by
  // kind.
  void print(Terminal& terminal, const std::string& label, bool is_whole) const;

 private:
  struct Row {
    uint64_t first_index = UINT64_MAX;
    Totals totals{};
    uint64_t composed = 0;
  };
  using NamedRow = std::pair<std::string, Row>;

  // Then a long list of findings follows, which names them.
  bool has_many_failing() const;
  std::vector<NamedRow> rows(bool is_whole) const;
  void print_reasons(Terminal& terminal, bool is_whole) const;

  std::map<std::string, Row, std::less<>> functions_;
  Totals totals_;
  uint64_t composed_ = 0;
  // Why cases were not executed or not checked, and how others were composed.
  std::map<std::string_view, std::map<std::string, uint64_t>> reasons_;
};

}  // namespace ksweep

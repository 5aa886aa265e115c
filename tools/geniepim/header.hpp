#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ksweep::geniepim {

struct WorkloadColumn {
  std::string_view name;
  std::string_view other_names;  // in lower case and without punctuation, separated by spaces
};

// Where a workload's columns are, by the names in its header. A column that the header does not name is in its usual
// place, as for GeniePIM, which ignores the header.
class Header {
 public:
  // Throws UsageError if the names leave the order open.
  Header(std::span<const WorkloadColumn> columns, const std::vector<std::string>& cells);

  // How many columns the cells name. This tells the header from a title or a row of units.
  static size_t names_in(std::span<const WorkloadColumn> columns, const std::vector<std::string>& cells);

  // A line's cells in the usual order.
  std::vector<std::string> in_order(std::vector<std::string> cells) const;

 private:
  std::vector<size_t> places_;  // by column; empty if the cells are in order
  size_t width_;
};

}  // namespace ksweep::geniepim

#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "support/program.hpp"

namespace ksweep::test {

// A folder with a configuration and a workload for `ksweep geniepim`.
class GeniePimFolder : public Folder {
 public:
  // The stock machine, with some "KEY=VALUES" replaced. Keys come without "_LIST".
  explicit GeniePimFolder(const std::vector<std::string>& changes = {}, const std::string& gemvs = "m,s,4096,4096,1,1")
      : lines_(lines_of(read_file(source_path("configs/pim/stock.in")))) {
    for (const auto& change : changes) {
      const auto key = change.substr(0, change.find('='));
      lines_.at(line_of(key) - 1) = key + "_LIST" + change.substr(key.size());
    }
    write("config.in", fmt::format("{}\n", fmt::join(lines_, "\n")));
    write("work.in", "header\n" + gemvs + "\n");
  }

  const std::vector<std::string>& configuration() const { return lines_; }
  // Counted from 1.
  size_t line_of(const std::string& key) const {
    const auto has_key = [&](const std::string& line) { return line.starts_with(key + "_LIST="); };
    return std::ranges::find_if(lines_, has_key) - lines_.begin() + 1;
  }

  Result run(const std::string& more = "") const {
    return ksweep("geniepim --config_input_file config.in --gemm_gen_input work.in --output_file out.csv " + more);
  }
  std::vector<std::string> rows() const { return lines_of(read_file(*this / "out.csv")); }

 private:
  std::vector<std::string> lines_;
};

}  // namespace ksweep::test

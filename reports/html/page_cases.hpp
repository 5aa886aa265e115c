#pragma once

#include <map>
#include <string>

#include "reports/compare/spool.hpp"
#include "reports/html/case_sample.hpp"
#include "reports/html/extreme_cases.hpp"
#include "reports/html/failure_causes.hpp"
#include "reports/html/page_json.hpp"
#include "reports/output_file.hpp"

namespace ksweep {

// The rows of the page: all of them if they fit in a few megabytes, and otherwise a sample with the extremes.
class PageCases {
 public:
  struct OfFunction {
    uint64_t rows = 0;  // before any sampling
    // The usual value of each option that rows leave unset. A row states only those that differ.
    std::map<std::string, std::string> unset{};
  };

  void add(const JoinedProblem& problem, const RunRecord& run);
  const OfFunction& of_function(const std::string& name) { return functions_[name]; }
  // As the items of a JSON array, in walk order.
  void write(OutputFile& file, const FailureCauses& causes);

 private:
  using Cells = std::vector<const Entry*>;  // by backend

  void add_row(const JoinedProblem& problem, const Entry& named, const Cells& cells, const SizeOptions& sizes);
  void put_spelling(PageJson& json, const std::string& function, std::string_view text);

  std::map<std::string, OfFunction> functions_;
  uint64_t rows_ = 0;
  CaseSample ordinary_{size_t{6} << 20U};
  ExtremeCases extremes_;
  // Wrong rows wait for the findings, so that the sample can give each finding its share.
  Spool wrong_;
};

}  // namespace ksweep

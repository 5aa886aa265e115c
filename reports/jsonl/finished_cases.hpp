#pragma once

#include <functional>

#include "results/records.hpp"

namespace ksweep {

// The start of a file, up to the end of its last whole case.
struct FinishedPart {
  uint64_t bytes = 0;
  Totals totals{};
  bool is_whole = false;  // an `end` without errors follows
};

// Reads the cases of a results file that a run is to add to. Everything here throws UsageError.
class FinishedCases {
 public:
  using TakeCase = std::function<void(const CaseRecord&)>;

  explicit FinishedCases(std::string path);

  const RunRecord& run() const { return run_; }
  // A last line that was cut short is no error.
  FinishedPart read_finished(const TakeCase& take) const;
  // Gives those cases again, whatever has been written after them.
  void replay(const FinishedPart& part, const TakeCase& take) const;

 private:
  std::string path_;
  RunRecord run_;
};

}  // namespace ksweep

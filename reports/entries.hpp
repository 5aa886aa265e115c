// Findings as a reader gets them: one entry for each root cause, the worst first.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "results/records.hpp"

namespace ksweep {

// The findings that share a root, of one backend or of several that are one library with different kernels. Those that
// a baseline expects are an entry apart from the others.
struct FindingEntry {
  std::vector<const Finding*> findings;  // that of the simplest function first
  Severity severity;                     // the worst of theirs
  uint64_t count = 0;
  uint64_t skipped = 0;
  // "with the kernels Haswell and Zen", "with every set of kernels"; empty unless the run had several.
  std::string kernels{};

  const Finding& main() const { return *findings[0]; }
  bool is_known() const { return main().is_known; }
  // "dgemm: wrong value when K % 4 = 1", and then `kernels`.
  std::string headline() const;
  // Those of the findings other than the main one's, each once.
  std::vector<std::string> other_functions() const;
  // "also reached through cgemv, zhemv, zlarf and 31 more", in at most `width` characters; empty if there is no other.
  std::string also_text(size_t width = 200) const;
  // "124 cases", "3 cases and 40 skipped"
  std::string count_text() const;
};

// New entries before known ones, and then by severity. They point into `findings`.
std::vector<FindingEntry> ranked_entries(std::span<const Finding> findings, std::span<const BackendRecord> backends);

}  // namespace ksweep

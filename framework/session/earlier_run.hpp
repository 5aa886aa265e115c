#pragma once

#include <functional>

#include "results/output_file.hpp"
#include "results/results_reader.hpp"
#include "space/walk.hpp"
#include "supervisor/share.hpp"

namespace ksweep {

// The results file that --resume carries on. Its cases stay where they are, and new ones replace what follows them.
// Everything here throws UsageError, and leaves the file as it is.
class EarlierRun {
 public:
  // Claims the file. One that is absent, or that ends within its first line, is a run that has not begun.
  explicit EarlierRun(const std::string& path);

  // Checks that the file is of this run, and takes its cases out of each backend's share.
  void match(const RunRecord& run, const std::vector<const Walk*>& walks, std::vector<Share>& shares);
  // The rest is for after `match`.
  bool is_whole() const { return finished_.is_whole; }
  // Gives one backend's cases, as they were written.
  void replay(size_t backend, const ResultsReader::TakeCase& take) const;
  // The sink that adds to the file. It must begin after `match`, and not outlive this.
  std::unique_ptr<Sink> make_writer();

 private:
  OutputFile file_;
  bool has_begun_;
  FinishedPart finished_;
  std::vector<LibraryKeys> loaded_;  // by the cases of each backend
};

}  // namespace ksweep

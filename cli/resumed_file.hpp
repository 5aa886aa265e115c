#pragma once

#include "reports/jsonl/finished_cases.hpp"
#include "reports/output_file.hpp"
#include "results/sink.hpp"
#include "session/earlier_run.hpp"

namespace ksweep {

// The results file that --resume carries on. Its cases stay where they are, and new ones replace what follows them.
// Everything here throws UsageError, and leaves the file as it is.
class ResumedFile : public EarlierRun {
 public:
  // Claims the file. One that is absent, or that ends within its first line, is a run that has not begun.
  explicit ResumedFile(const std::string& path);

  void match(const RunRecord& run, const std::vector<const Walk*>& walks, std::vector<Share>& shares) override;
  bool is_whole() const override { return finished_.is_whole; }
  void replay(size_t backend, const TakeCase& take) const override;

  // The sink that adds to the file. It must begin after `match`, and not outlive this.
  std::unique_ptr<Sink> make_writer();

 private:
  OutputFile file_;
  bool has_begun_;
  FinishedPart finished_;
  std::vector<LibraryKeys> loaded_;  // by the cases of each backend
};

}  // namespace ksweep

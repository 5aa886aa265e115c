#pragma once

#include "reports/compare/summary.hpp"
#include "reports/output_file.hpp"

namespace ksweep {

// A file that is written once all the records are in.
class Report {
 public:
  // The summary must outlive this.
  Report(const std::filesystem::path& path, const Summary& summary) : file_(path), summary_(&summary) {}
  Report(const Report&) = delete;
  Report& operator=(const Report&) = delete;
  virtual ~Report() = default;

  // Of the summary, only the run and the settings are there yet.
  virtual void add_problem(const JoinedProblem& /*problem*/) {}
  void finish(Shortfall shortfall) {
    write(file_);
    file_.commit(shortfall);
  }

 protected:
  const Summary& summary() const { return *summary_; }

 private:
  virtual void write(OutputFile& file) = 0;

  OutputFile file_;
  const Summary* summary_;
};

}  // namespace ksweep

#include "tools/ktest/ktest_report.hpp"

#include <fmt/format.h>

#include <map>

#include "formats/case_lines.hpp"
#include "reports/output_file.hpp"
#include "reports/run_verdict.hpp"
#include "reports/writers.hpp"

namespace ksweep {
namespace {

class KtestReport : public Sink {
 public:
  explicit KtestReport(const std::filesystem::path& path) : file_(path) {}

  void begin(const RunRecord& run) override { run_ = run; }

  void add_case(const CaseRecord& record) override {
    if (!record.outcome.composed.empty()) ++composed_;
    if (is_failure(record.outcome.status)) failed_[{record.backend, record.index}] = record.text();
  }

  void end(const EndRecord& end) override {
    if (!failed_.empty()) {
      const std::string rule = std::string(65, '-') + '\n';
      file_.write("Failed cases:\n" + rule);
      for (const auto& [place, text] : failed_) file_.write(text + '\n');
      file_.write(fmt::format("{}Total number of failed cases: {}\n", rule, failed_.size()));
    } else if (end.errors.empty()) {
      file_.write(end.totals[Status::pass] > 0 ? "All tests passed\n" : "# No case was checked\n");
    }
    const auto comment = [&](const std::string& text) { file_.write("# " + text.substr(0, text.find('\n')) + "\n"); };
    for (const auto& error : end.errors) comment("Incomplete: " + error);
    for (const auto& caveat : caveats_of(run_, end, composed_)) comment(caveat);
    file_.commit(shortfall_of(end));
  }

 private:
  OutputFile file_;
  RunRecord run_;
  uint64_t composed_ = 0;
  std::map<std::pair<size_t, uint64_t>, std::string> failed_;
};

// A report can be run again as a file of cases.
bool frames_the_cases(std::string_view line) {
  return line == "Failed cases:" || line == "All tests passed" || line.starts_with("-----") ||
         line.starts_with("Total number of failed cases:");
}

const Registered<OutputFormat> report_entry(20, {".dat", nullptr,
                                                 [](const std::filesystem::path& path, const Summary& /*summary*/) {
                                                   return make_ktest_report(path);
                                                 }});
const Registered<IgnoredLines> frame_entry(10, {frames_the_cases});

}  // namespace

std::unique_ptr<Sink> make_ktest_report(const std::filesystem::path& path) {
  return std::make_unique<KtestReport>(path);
}

}  // namespace ksweep

#include "report/ktest_report.hpp"

#include <fmt/format.h>

#include <map>

#include "results/output_file.hpp"

namespace ksweep {
namespace {

class KtestReport : public Sink {
 public:
  explicit KtestReport(const std::filesystem::path& path) : file_(path) {}

  void add_case(const CaseRecord& record) override {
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
    for (const auto& error : end.errors)
      file_.write(fmt::format("# Incomplete: {}\n", error.substr(0, error.find('\n'))));
    file_.commit(shortfall_of(end));
  }

 private:
  OutputFile file_;
  std::map<std::pair<size_t, uint64_t>, std::string> failed_;
};

}  // namespace

std::unique_ptr<Sink> make_ktest_report(const std::filesystem::path& path) {
  return std::make_unique<KtestReport>(path);
}

}  // namespace ksweep

#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "base/registry.hpp"
#include "reports/compare/comparison.hpp"
#include "reports/report.hpp"

namespace ksweep {

// Register one of these to add a format for --out. It is written either at the end, or as the records come.
struct OutputFormat {
  std::string_view extension;
  std::unique_ptr<Report> (*make_report)(const std::filesystem::path&, const Summary&) = nullptr;
  std::unique_ptr<Sink> (*make_stream)(const std::filesystem::path&, const Summary&) = nullptr;
};

// Throws UsageError if an output is one of the inputs, or is named twice.
void check_distinct(const std::vector<std::string>& outputs, const std::vector<std::string>& inputs);

// Everything that is made of a run's records: the files that --out names, and the comparison that they share.
class Writers : public Sink {
 public:
  // Each file's extension names its format. Earlier files are left alone until the run ends. Throws UsageError.
  explicit Writers(const std::vector<std::string>& outputs, const ComparisonSettings& settings = {});

  void begin(const RunRecord& run) override;
  void add_case(const CaseRecord& record) override;
  void add_finding(const Finding& finding) override;
  void tick(const Progress& progress) override;
  void end(const EndRecord& end) override;

  // Whole after `end`.
  const Summary& summary() const { return comparison_.summary(); }

 private:
  void add_output(const std::filesystem::path& path);

  Sinks streams_;
  std::vector<std::unique_ptr<Report>> reports_;
  Comparison comparison_;
};

}  // namespace ksweep

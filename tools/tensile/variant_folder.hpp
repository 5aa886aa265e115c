#pragma once

#include <filesystem>
#include <functional>

#include "reports/output_file.hpp"
#include "results/sink.hpp"

namespace ksweep::tensile {

enum class Grade : uint8_t { pass, fail, unsupported, incomplete };

// "PASS"
std::string_view name_of(Grade grade);

// What one variant leaves in data/<name>/: test.yaml, test.log and results.jsonl.
class VariantFolder {
 public:
  // Throws UsageError if replacing the folder's results could touch another place, one of `inputs`, or a file that
  // ksweep did not write. `configuration` gives the text of test.yaml.
  static void check(const std::string& name, const std::vector<std::string>& inputs,
                    const std::function<std::string()>& configuration);

  // `finish` replaces the results of an earlier run, and leaves other files alone. `heading` starts the log.
  VariantFolder(const std::string& name, std::string_view configuration, const RunRecord& run,
                std::string_view heading);

  // `repeat` is a command line, for a case that failed.
  void add_case(const CaseRecord& record, std::string_view repeat);
  // `errors` say why some problems were never run.
  Grade finish(const std::vector<std::string>& errors);

 private:
  std::filesystem::path path_;
  OutputFile configuration_;
  OutputFile log_;
  std::unique_ptr<Sink> results_;
  Totals totals_;
};

}  // namespace ksweep::tensile

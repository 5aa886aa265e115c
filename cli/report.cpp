#include "base/usage_error.hpp"
#include "cli/command.hpp"
#include "reports/comparison_console.hpp"
#include "reports/merged_results.hpp"
#include "reports/writers.hpp"

namespace ksweep {
namespace {

ExitStatus report_command(const Invocation& invocation) {
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
  invocation.parse(
      "Turns results files into reports. The files of one backend, such as its shards, are merged.",
      {{"RESULTS", "FILE...", "results files (- for standard input)", &inputs},
       {"--out", "FILE", ".html, .xml (JUnit), .csv, .md, .jsonl (merged) or .dat (ktest); repeatable", &outputs}});
  MergedResults files(inputs, MergedResults::SameBackends::merge);
  if (outputs.empty()) throw UsageError("name the report to write, as in --out report.html");
  check_distinct(outputs, inputs);

  Writers writers(outputs, {files.origins()});
  files.play(writers);
  print_origins(writers.summary());
  print_verdict(writers.summary());
  return writers.summary().exit_status();
}

const Command report_entry(60, "report", "turn results files into HTML, JUnit, CSV or Markdown", report_command,
                           "# Print what the run printed\n"
                           "ksweep report results.jsonl\n"
                           "# Merge shards, and make a page of them\n"
                           "ksweep report results-1.jsonl results-2.jsonl --out report.html");

}  // namespace
}  // namespace ksweep

#include "cli/command.hpp"
#include "cli/stored_run.hpp"
#include "reports/merged_results.hpp"
#include "reports/writers.hpp"

namespace ksweep {
namespace {

ExitStatus report_command(const Invocation& invocation) {
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
  DetailFlags detail;
  std::vector<Flag> flags{
      {"RESULTS", "FILE...", "results files (- for standard input)", &inputs},
      {"--out", "FILE", ".html, .xml (JUnit), .csv, .md, .jsonl (merged) or .dat (ktest); repeatable", &outputs,
       "Output"}};
  add_group(flags, "Output", detail.flags());
  invocation.parse(
      "Prints what a run printed, from its results file, and writes reports. The files of one backend, such as its "
      "shards, are merged.",
      flags);
  MergedResults files(inputs, MergedResults::SameBackends::merge);
  check_distinct(outputs, inputs);
  return show_stored_run(files, outputs, {}, detail, invocation);
}

const Command report_entry(60, "report", "show results files, or turn them into reports", report_command,
                           "# Print what the run printed\n"
                           "ksweep report results.jsonl\n"
                           "# Merge shards, and make a page of them\n"
                           "ksweep report results-1.jsonl results-2.jsonl --out report.html");

}  // namespace
}  // namespace ksweep

#include <fmt/format.h>

#include "base/usage_error.hpp"
#include "cli/command.hpp"
#include "cli/stored_run.hpp"
#include "reports/merged_results.hpp"
#include "reports/writers.hpp"

namespace ksweep {
namespace {

// "10", "10%" and "1.1x" are all 1.1.
double time_ratio_from(std::string_view text) {
  const bool is_factor = text.ends_with('x');
  try {
    const double number = parse_real(text.substr(0, text.size() - (is_factor || text.ends_with('%') ? 1 : 0)));
    const double ratio = is_factor ? number : 1 + number / 100;
    if (ratio < 1) throw UsageError("it would demand a speed-up");
    return ratio;
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("--max-slowdown {}: {}; give a percentage such as 10%, or a factor such as 1.5x", text,
                                 error.what()));
  }
}

ExitStatus compare_command(const Invocation& invocation) {
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
  std::vector<std::string> slowdowns;  // a list, so that an empty value is not taken for none
  DetailFlags detail;
  std::vector<Flag> flags{
      {"RESULTS", "FILE...", "results files (- for standard input); for a regression check, the old run first",
       &inputs},
      {"--max-slowdown", "PERCENT", "fail if a function is slower by more than this (10, 10% or 1.1x)", &slowdowns,
       "Regression check"},
      {"--out", "FILE", "also write a report, in any format of `report`; repeatable", &outputs, "Output"}};
  add_group(flags, "Output", detail.flags());
  invocation.parse(
      "Compares the answers, accuracy and speed of the backends in results files. Speeds are set against the first.",
      flags);
  const auto limit = slowdowns.empty() ? std::nullopt : std::optional(time_ratio_from(slowdowns.back()));
  MergedResults files(inputs, MergedResults::SameBackends::keep_apart);
  check_distinct(outputs, inputs);
  return show_stored_run(files, outputs, {.max_time_ratio = limit, .is_required = true}, detail, invocation);
}

const Command compare_entry(50, "compare", "compare the answers and speed in results files", compare_command,
                            "ksweep compare laptop.jsonl server.jsonl --out report.html\n"
                            "# Fail if the new build is slower\n"
                            "ksweep compare old.jsonl new.jsonl --max-slowdown 10%");

}  // namespace
}  // namespace ksweep

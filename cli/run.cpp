#include <fmt/format.h>

#include <iostream>

#include "base/text.hpp"
#include "base/usage_error.hpp"
#include "cli/lacking_functions.hpp"
#include "cli/results_suite.hpp"
#include "cli/run_addition.hpp"
#include "cli/selection.hpp"
#include "supervisor/identity.hpp"

namespace ksweep {
namespace {

ExitStatus run_command(const Invocation& given) {
  const Invocation invocation = with_flags_of_results(given, true);
  RunFlags common;
  std::vector<std::string> earlier;
  std::vector<Flag> flags;
  add_group(flags, "Cases", {after_flag(earlier)});
  std::ranges::move(common.flags(), std::back_inserter(flags));
  const RunAdditions additions(flags, false);
  auto selection = Selection::from(invocation.parse(
      fmt::format(
          "Runs suites, or the cases that the options name. An option that is not named takes its default.\n"
          "A suite is a TOML file, a file of case lines (- for standard input) or an installed name.\n"
          "A results file, .jsonl, stands for its failures, with its backend and seed unless you name others.\n{}",
          case_options_help),
      flags, true));
  auto settings = common.settings(invocation, {});
  if (!earlier.empty() && common.runs_a_part())
    throw UsageError("--after needs one process, so it does not go with --shard or --resume");
  if (!earlier.empty()) settings.jobs = 1;
  for (const auto& function : (selection.files.empty() ? selection.suite[0] : selection.command_line).functions)
    settings.named_functions.emplace_back(trim(function.text));
  for (const WalkText& walk : selection.suite) settings.unreplayed.add(walk.unreplayed);
  if (!settings.baseline.advice.empty()) std::cerr << "ksweep: " << settings.baseline.advice << '\n';
  for (const auto& addition : additions) addition->prepare(selection, settings);

  Suite prelude;
  for (const auto& line : earlier) prelude.push_back(parse_case_words(shell_words(line), "--after"));
  auto assignments = open_backends(common.backends, common.families);
  const auto names = function_names_of(assignments);
  auto walks = selection.bind(names, names_of(flags));
  for (size_t i = 0; i < assignments.size(); ++i) {
    for (const auto& addition : additions) addition->adjust(*assignments[i].backend, walks[i]);
    if (!prelude.empty()) {
      const auto first = bind_suite(prelude, {}, names)[i];
      walks[i].insert(walks[i].begin(), first.begin(), first.end());
    }
    assignments[i].functions = functions_in(walks[i]);
    assignments[i].named_key = key_of(walks[i]);
    assignments[i].selection = fmt::format("run {:016x}", assignments[i].named_key);
    assignments[i].walk = product_of_each(std::move(walks[i]));
  }
  std::ranges::move(functions_lacking(selection, assignments), std::back_inserter(settings.named_functions));
  return additions.execute(common, assignments, settings, invocation, selection.files, true);
}

const Command run_entry(20, "run", "run suites, or the cases that the options name", run_command,
                        "ksweep run --function sgemm --M 64,256 --time\n"
                        "ksweep run ktest -b cpu_blas -b opencl_blas --out report.html");

}  // namespace
}  // namespace ksweep

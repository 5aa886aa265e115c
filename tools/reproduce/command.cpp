#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "base/interruption.hpp"
#include "base/text.hpp"
#include "base/usage_error.hpp"
#include "base/word_list.hpp"
#include "cli/results_suite.hpp"
#include "cli/run_addition.hpp"
#include "reports/output_file.hpp"
#include "reports/terminal.hpp"
#include "reports/writers.hpp"
#include "supervisor/identity.hpp"
#include "tools/reproduce/reproducer.hpp"

namespace ksweep {
namespace {

constexpr const char* reproduce_description =
    "Writes a case as a short C program that needs no ksweep, and fails for as long as the fault is there. It takes "
    "the arguments of a finding's `repeat:` line. Of several cases, it takes the first that fails.";

// The first case that fails, or else the first that ran.
std::pair<CaseToReproduce, Outcome> choose_case(const std::vector<Assignment>& assignments,
                                                const CaseSettings& settings, const std::vector<std::string>& earlier) {
  constexpr uint64_t most_cases = 200;  // each has a process of its own
  std::optional<std::pair<CaseToReproduce, Outcome>> chosen;
  for (const auto& assignment : assignments) {
    if (!assignment.backend->is_available()) throw UsageError(assignment.backend->unavailability());
    CaseToReproduce request{assignment.backend.get(), settings, cases_of_lines(earlier, *assignment.backend)};
    for (uint64_t index = 0; index < assignment.walk->size(); ++index) {
      if (index == most_cases) {
        throw UsageError(fmt::format("none of the first {} cases fails; `run --reproducers DIR` takes any number",
                                     with_commas(most_cases)));
      }
      assignment.walk->write_case(index, request.subject);
      const Outcome outcome = request.run();
      if (is_failure(outcome.status)) return {request, outcome};
      if (!chosen || (is_executed(outcome.status) && !is_executed(chosen->second.status))) chosen = {request, outcome};
    }
  }
  if (!chosen) throw UsageError("there is no case to reproduce");
  return *chosen;
}

ExitStatus reproduce_command(const Invocation& given) {
  const Invocation invocation = with_flags_of_results(given, false);
  RunFlags common;
  std::string path;
  std::vector<std::string> earlier;
  std::vector<Flag> flags;
  add_group(flags, "Output", {{"--out", "FILE.c", "the program to write (default: standard output)", &path}});
  add_group(flags, "Cases", {after_flag(earlier)});
  std::vector<Flag> others = common.flags();
  const RunAdditions additions(others, false);
  for (Flag& flag : others) {
    if (is_listed("-b,--backend --family --input --seed --strict --time --timeout --callers --launcher", flag.names))
      flags.push_back(std::move(flag));
  }
  auto selection =
      Selection::from(invocation.parse(fmt::format("{}\n{}", reproduce_description, case_options_help), flags, true));
  auto settings = common.settings(invocation, {});
  for (const auto& addition : additions) addition->prepare(selection, settings);
  std::optional<OutputFile> file;
  if (!path.empty()) {
    if (!is_listed(".c .cc .cpp", std::filesystem::path(path).extension().string()))
      throw UsageError(fmt::format("--out {}: the program's name must end in .c", path));
    check_distinct({path}, selection.files);
    file.emplace(path);
  }

  auto assignments = open_backends(common.backends, common.families);
  auto walks = selection.bind(function_names_of(assignments), names_of(flags));
  for (size_t i = 0; i < assignments.size(); ++i) {
    if (file) check_distinct({path}, files_of(*assignments[i].backend));
    for (const auto& addition : additions) addition->adjust(*assignments[i].backend, walks[i]);
    assignments[i].walk = product_of_each(std::move(walks[i]));
  }
  catch_interruptions();
  const auto [request, outcome] = choose_case(assignments, settings.cases, earlier);
  const Reproducer reproducer = make_reproducer(request, outcome);
  const std::string name = file ? path : "reproducer.c";
  const auto text = reproducer.text(name);
  if (file) {
    file->write(text);
    file->commit();
  } else {
    fmt::print("{}", text);
  }

  Terminal terminal(file ? Terminal::Stream::output : Terminal::Stream::error);
  terminal.print_line(
      terminal.paint(Tone::plain, fmt::format("{}: {}{}", to_text(request.subject), name_of(outcome.status),
                                              is_failure(outcome.status) ? ", " + outcome.reason : "")));
  terminal.print_line(
      terminal.paint(reproducer.is_confirmed() ? Tone::plain : Tone::caution,
                     fmt::format("{} has {}; {}", file ? path : "The program",
                                 counted(std::ranges::count(text, '\n'), "line"), reproducer.remark())));
  if (file) terminal.print_command("  ", reproducer.program.build_line(name) + " && ./a.out");
  const bool is_misleading = !reproducer.is_confirmed() && reproducer.trial.result != Trial::Result::not_built;
  return is_misleading ? ExitStatus::failure : ExitStatus::ok;
}

const Command reproduce_entry(35, "reproduce", "write a case as a short C program, for a bug report", reproduce_command,
                              "ksweep reproduce --function dgetrf --M 2 --N 1 --matrix subnormal --out getrf.c\n"
                              "# A program and a report for each fault that a sweep finds\n"
                              "ksweep sweep --function dgetrf --reproducers reports");

}  // namespace
}  // namespace ksweep

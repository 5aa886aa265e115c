#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <iostream>

#include "base/text.hpp"
#include "base/usage_error.hpp"
#include "cli/command.hpp"
#include "formats/case_lines.hpp"
#include "reports/application_wording.hpp"
#include "reports/output_file.hpp"
#include "reports/writers.hpp"
#include "tools/record/replay_list.hpp"

namespace ksweep {
namespace {

void write_recording(const ReplayList& list, const std::vector<std::string>& program, OutputFile& file) {
  std::string command = shell_line(program);
  std::ranges::replace_if(
      command, [](char letter) { return letter == '\n' || letter == '\r'; }, ' ');
  file.write(fmt::format("{}{}\n# {}\n{}{}", calls_heading, calls_format, command, list.notes, list.lines));
  file.commit();
}

// Returns whether the recording is whole, and of use.
bool report_recording(const Recording& recorded, const ReplayList& list, const std::string& path) {
  const auto say = [](const std::string& text) { std::cerr << "ksweep: " << text << '\n'; };
  if (recorded.calls.empty()) {
    say("the program made no call of a shared BLAS or LAPACK library; one that is linked statically cannot be "
        "recorded");
    if (std::filesystem::is_regular_file(path)) say(path + " is left as it was");
  } else {
    say(fmt::format("recorded {} ({} distinct) in {}", counted(list.calls, "call"), with_commas(list.distinct_calls),
                    path));
    if (!list.unreplayed.counts.empty()) say(unreplayed_text(list.unreplayed));
  }
  if (recorded.lost_calls > 0)
    say(fmt::format("there were too many distinct calls, and {} went uncounted", with_commas(recorded.lost_calls)));
  if (recorded.unwatched_libraries > 0) say("the calls of some library could not be watched");
  return list.calls > 0 && recorded.lost_calls == 0 && recorded.unwatched_libraries == 0;
}

ExitStatus record_command(const Invocation& invocation) {
  const auto dashes = std::ranges::find(invocation.arguments, "--");
  Invocation own = invocation;
  own.arguments.assign(invocation.arguments.begin(), dashes);
  std::string path;
  const auto rest = own.parse(
      "Runs a program, as in `ksweep record --out calls.txt -- python3 app.py`, and writes its distinct calls of\n"
      "BLAS and LAPACK with their counts, as case lines for `run`. The exit status is the program's.",
      {{"--out", "FILE", "where to write the calls", &path}}, true);
  if (!rest.empty() && rest[0].starts_with('-')) throw UsageError(unknown_name("option", rest[0], {"--out"}));
  if (path.empty() || !rest.empty() || invocation.arguments.end() - dashes < 2)
    throw UsageError("the form is: ksweep record --out FILE -- COMMAND...");
  const std::vector program(dashes + 1, invocation.arguments.end());
  check_distinct({path}, program);
  OutputFile file(path);

  const Recording recorded = record_calls(program);
  const ReplayList list(recorded);
  if (!recorded.calls.empty()) write_recording(list, program, file);
  const bool is_whole = report_recording(recorded, list, path);
  return recorded.status == 0 && !is_whole ? ExitStatus::error : static_cast<ExitStatus>(recorded.status);
}

const Command record_entry(70, "record", "write the calls of BLAS and LAPACK that a program makes", record_command,
                           "ksweep record --out calls.txt -- python3 app.py\nksweep run calls.txt --time");

}  // namespace
}  // namespace ksweep

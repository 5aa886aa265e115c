#include "tools/reproduce/bug_report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"

namespace ksweep {
namespace {

// The fence is longer than any run of backticks in the text, which may be a library's.
std::string fenced(std::string_view language, std::string_view text) {
  std::string fence = "```";
  while (text.find(fence) != std::string_view::npos) fence += '`';
  return fmt::format("\n{0}{1}\n{2}\n{0}\n", fence, language, trim(text));
}

}  // namespace

std::string bug_report(const FindingEntry& entry, const BackendInfo& backend, const Reproducer* reproducer,
                       const std::string& file) {
  constexpr int64_t most_quoted_lines = 80;
  const Finding& finding = entry.main();
  std::string facts = fmt::format("Library:  {}\nMachine:  {}\n", backend.library, backend.device);
  if (!backend.kernels.empty()) facts += fmt::format("Kernels:  {}\n", backend.kernels);
  facts += fmt::format("Case:     {}\n", finding.smallest);
  if (reproducer != nullptr) facts += fmt::format("Expected: {}\n", reproducer->program.expectation);
  facts += fmt::format("Got:      {}\n", finding.reason);
  std::string text = fmt::format("# {}\n{}", entry.headline(), fenced("text", facts));
  if (const auto others = entry.other_functions(); !others.empty())
    text += fmt::format("\nThe same fault is reached through {}.\n", prose_list(others, "and"));
  if (!finding.backtrace.empty()) text += "\nWhere it happens:\n" + fenced("text", finding.backtrace);
  if (!finding.printed.empty()) text += "\nWhat the library printed:\n" + fenced("text", finding.printed);

  if (reproducer != nullptr) {
    const std::string& code = reproducer->program.code;
    const bool is_short = std::ranges::count(code, '\n') <= most_quoted_lines;
    text += fmt::format("\n## To reproduce\n\n`{}` is {}. Its exit status is 0 once the fault is gone.\n", file,
                        is_short ? "the program below" : "attached");
    if (is_short) text += fenced("c", code);
    const Trial& trial = reproducer->trial;
    text += fenced("console", fmt::format("$ {} && ./a.out\n{}", reproducer->program.build_line(file),
                                          trial.result == Trial::Result::not_built ? "" : trial.printed));
    text += fmt::format("\nWhen this report was written: {}.\n", reproducer->remark());
  }
  return text + fmt::format("\nksweep {} found it in {}. To repeat the smallest:\n{}", KSWEEP_VERSION,
                            entry.count_text(), fenced("sh", "ksweep " + shell_line(finding.replay)));
}

}  // namespace ksweep

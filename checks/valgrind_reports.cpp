// The errors that valgrind prints about this process, when it is the --launcher.
#include <fmt/format.h>
#include <unistd.h>

#include "base/text.hpp"
#include "protocol/printed.hpp"

namespace ksweep {
namespace {

// An error is printed as "==PID== what", then its frames and details, then an empty line.
std::optional<Outcome> valgrind_report(std::string_view printed) {
  const auto mark = fmt::format("=={}==", getpid());
  const size_t frames = printed.find("\n" + mark + "    at 0x");
  if (frames == std::string::npos) return std::nullopt;
  const auto lines = split(printed.substr(printed.rfind('\n', frames - 1) + 1), '\n');
  const auto text_of = [&](std::string_view line) { return trim(line.substr(std::min(line.size(), mark.size()))); };
  auto outcome = Outcome::failure(Symptom::crash, fmt::format("the launcher reported: {}", text_of(lines[0])));
  for (size_t i = 1; i < lines.size() && lines[i].starts_with(mark) && lines[i] != mark; ++i) {
    if (lines[i].find(" ksweep::") == std::string_view::npos) outcome.printed += fmt::format("{}\n", text_of(lines[i]));
  }
  return outcome;
}

const Registered<ReportReader> valgrind_entry(10, {.find = valgrind_report, .only_if_passed = true});

}  // namespace
}  // namespace ksweep

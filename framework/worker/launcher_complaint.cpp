#include "worker/launcher_complaint.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "base/text.hpp"

namespace ksweep {

// An error is printed as "==PID== what", then its frames and details, then an empty line.
std::optional<Outcome> launcher_complaint(std::string_view printed) {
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

}  // namespace ksweep

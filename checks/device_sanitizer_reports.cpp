// The reports of the tools that watch a device's kernels: NVIDIA's compute-sanitizer, and Oclgrind.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "base/text.hpp"
#include "protocol/printed.hpp"

namespace ksweep {
namespace {

bool holds_text(std::string_view line, std::string_view part) { return line.find(part) != std::string_view::npos; }

std::string_view text_after(std::string_view line, std::string_view mark) {
  const size_t at = line.rfind(mark);
  return at == std::string_view::npos ? "" : line.substr(at + mark.size());
}

// Addresses differ from run to run, so a report's first line is cut off before them.
Outcome tool_report(std::string_view tool, std::string_view head, std::string_view place, std::string_view text) {
  head = head.substr(0, std::min(head.find(" at "), head.find(" 0x")));
  auto outcome = Outcome::failure(
      Symptom::crash, fmt::format("{}: {}{}{}", tool, trim(head), place.empty() ? "" : ", at ", trim(place)));
  outcome.printed = trim(text.substr(0, longest_excerpt));
  return outcome;
}

// "========= Invalid __global__ read of size 4 bytes", and then indented lines such as "at k+0x70 in k.cu:12".
std::optional<Outcome> compute_sanitizer_report(std::string_view printed) {
  constexpr std::string_view mark = "========= ";
  // These are no fault of a kernel. A call that returns an error is for its caller to judge.
  constexpr std::array remarks{
      "COMPUTE-SANITIZER",        "SUMMARY",          "Program hit", "CUDA API", "Target application",
      "process didn't terminate", "Maximum number of"};
  if (!holds_text(printed, mark)) return std::nullopt;
  std::string_view head;
  std::string_view place;
  std::string text;
  for (auto line : split(printed, '\n')) {
    if (!line.starts_with(mark) || line.size() == mark.size()) continue;
    line.remove_prefix(mark.size());
    if (!head.empty() && (line[0] != ' ' || holds_text(line, "host backtrace"))) break;
    const auto is_remark = [&](std::string_view remark) { return holds_text(line, remark); };
    if (head.empty() &&
        (std::isupper(static_cast<unsigned char>(line[0])) == 0 || std::ranges::any_of(remarks, is_remark)))
      continue;
    if (head.empty()) head = line;
    const auto file = text_after(line.substr(0, line.rfind(" [")), " in ");
    if (place.empty() && holds_text(file, ":") && std::isdigit(static_cast<unsigned char>(file.back())) != 0)
      place = file;
    constexpr int most_lines = 6;  // a race lists every instruction that takes part
    if (std::ranges::count(text, '\n') < most_lines) text += fmt::format("{}\n", line);
  }
  if (head.empty()) return std::nullopt;
  if (holds_text(head, "Race reported")) head = "Race reported in shared memory";
  return tool_report("compute-sanitizer", head, place, text);
}

// "Invalid read of size 4 at global memory address 0x100", and then lines that start with a tab: "Kernel: k", later
// "At line 12 (column 3) of k.cl:", and that line itself.
std::optional<Outcome> oclgrind_report(std::string_view printed) {
  const size_t kernel = printed.find("\n\tKernel: ");
  if (kernel == std::string_view::npos) return std::nullopt;
  const auto head = printed.substr(0, kernel).substr(printed.substr(0, kernel).rfind('\n') + 1);
  auto text = printed.substr(kernel - head.size());
  text = text.substr(0, text.find("\n\n"));
  std::string place;
  for (const auto line : split(text, '\n')) {
    if (!place.empty() || !line.starts_with("At line ")) continue;
    const auto number = text_after(line, "At line ");
    place = fmt::format("{}{}", text_after(line, " of "), number.substr(0, number.find(' ')));
  }
  return tool_report("Oclgrind", head, place, text);
}

const Registered<ReportReader> compute_sanitizer_entry(1, {.find = compute_sanitizer_report});
const Registered<ReportReader> oclgrind_entry(2, {.find = oclgrind_report});

}  // namespace
}  // namespace ksweep

#include "cli/help.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.hpp"
#include "reports/wrapping.hpp"

namespace ksweep {
namespace {

constexpr size_t help_width_in_pipe = 80;

bool is_positional(const Flag& flag) { return !flag.names.starts_with('-'); }

class HelpPrinter {
 public:
  explicit HelpPrinter(Terminal::Stream stream) : terminal_(stream, help_width_in_pipe) {}

  void heading(std::string_view text) { terminal_.print_line("\n" + terminal_.paint(Tone::strong, text) + ":"); }
  void paragraph(std::string_view text) { terminal_.print_line(text, 0); }

  // A name that is too long for its column gets a line to itself.
  void entry(const std::string& name, std::string_view text, size_t column) {
    column = std::min(column, terminal_.width() / 2);
    std::string start = "  " + name;
    if (start.size() + 2 > column || text.empty()) terminal_.print_line(std::exchange(start, ""));
    if (text.empty()) return;
    for (const auto& line : wrapped(text, terminal_.width() - column))
      terminal_.print_line(fmt::format("{:<{}}{}", std::exchange(start, ""), column, line));
  }

  void examples(std::string_view lines) {
    if (lines.empty()) return;
    heading("Examples");
    for (const auto line : split(lines, '\n')) {
      if (!line.starts_with("# ")) {
        terminal_.print_command("  ", line, Tone::plain);
        continue;
      }
      for (const auto& part : wrapped(line.substr(2), terminal_.width() - 4))
        terminal_.print_line("  " + terminal_.paint(Tone::faint, "# " + part));
    }
  }

 private:
  Terminal terminal_;
};

// A description has line breaks that suit no particular width.
std::string on_one_line(std::string text) {
  std::ranges::replace(text, '\n', ' ');
  return text;
}

}  // namespace

std::string synopsis_of(std::string_view command, const CommandHelp& help) {
  std::string text = fmt::format("ksweep {}", command);
  for (const Flag& flag : help.flags) {
    if (is_positional(flag))
      text += " " + flag.names + (std::holds_alternative<std::vector<std::string>*>(flag.target) ? "..." : "");
  }
  return text + " [OPTIONS]";
}

std::string spellings_of(const Flag& flag) { return fmt::to_string(fmt::join(split(flag.names, ','), ", ")); }

std::vector<FlagGroup> grouped_flags(const CommandHelp& help) {
  std::vector<FlagGroup> groups;
  for (const Flag& flag : help.flags) {
    const std::string heading = !flag.group.empty() ? flag.group : is_positional(flag) ? "Arguments" : "Options";
    const auto group = std::ranges::find(groups, heading, &FlagGroup::heading);
    (group != groups.end() ? *group : groups.emplace_back(FlagGroup{heading, {}})).flags.push_back(&flag);
  }
  return groups;
}

void print_usage(Terminal::Stream stream) {
  HelpPrinter printer(stream);
  printer.paragraph("ksweep finds faults in numerical libraries and kernels, times them and compares them.\n");
  printer.paragraph("Usage: ksweep COMMAND [ARGUMENTS]");
  // Each has the commands whose rank is below its number.
  constexpr std::array<std::pair<int, std::string_view>, 3> groups{
      {{50, "Testing"}, {65, "Results"}, {std::numeric_limits<int>::max(), "Tools"}}};
  std::string_view heading;
  for (const auto* command : Command::all()) {
    if (!command->is_listed()) continue;
    const auto own =
        std::ranges::find_if(groups, [&](const auto& group) { return command->rank < group.first; })->second;
    if (std::exchange(heading, own) != own) printer.heading(own);
    printer.entry(std::string(command->name), command->summary, 19);
  }
  printer.examples("ksweep sweep --function dgemv\nksweep run --function sgemm --M 64,256 --time");
  printer.paragraph("\n`ksweep COMMAND --help` describes a command, and `ksweep --version` gives the version.");
}

void print_help(std::string_view command, const CommandHelp& help) {
  HelpPrinter printer(Terminal::Stream::output);
  printer.paragraph("Usage: " + synopsis_of(command, help) + "\n");
  printer.paragraph(on_one_line(help.description));
  for (const auto& [heading, flags] : grouped_flags(help)) {
    printer.heading(heading);
    for (const Flag* flag : flags) {
      const bool shows_value = !flag->value_name.empty() && !is_positional(*flag);
      printer.entry(spellings_of(*flag) + (shows_value ? " " + flag->value_name : ""), flag->help, 26);
    }
  }
  for (const auto* known : Command::all()) {
    if (known->name == command) printer.examples(known->examples);
  }
}

}  // namespace ksweep

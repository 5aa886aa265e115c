#include "reports/terminal.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <iostream>

namespace ksweep {
namespace {

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

constexpr std::string_view clear_line = "\r\033[K";

}  // namespace

Terminal::Terminal()
    : is_interactive_(isatty(STDOUT_FILENO) != 0 && environment("TERM") != "dumb"),
      has_colour_(is_interactive_ && environment("NO_COLOR").empty()) {}

std::string Terminal::paint(Tone tone, std::string_view text) const {
  std::string safe(text);
  std::ranges::replace_if(
      safe, [](unsigned char letter) { return letter < ' ' && letter != '\t'; }, '?');
  if (!has_colour_ || tone == Tone::plain) return safe;
  constexpr std::array codes{"0", "32", "1;31", "33", "2", "1"};
  return fmt::format("\033[{}m{}\033[0m", codes.at(static_cast<size_t>(tone)), safe);
}

void Terminal::print_line(std::string_view line) {
  std::cout << (shows_status_ ? clear_line : "") << line << std::endl;
  shows_status_ = false;
}

void Terminal::show_status(std::string_view line) {
  if (!is_interactive_) return;
  winsize window{};
  const bool is_measured = ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0;
  std::cout << clear_line << paint(Tone::plain, line.substr(0, (is_measured ? window.ws_col : 80) - 1)) << std::flush;
  shows_status_ = true;
}

void Terminal::print_table(const std::vector<std::vector<Cell>>& rows, size_t text_columns) {
  std::vector<size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].text.size());
  }
  for (const auto& row : rows) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - row[i].text.size(), ' ');
      const auto text = row[i].text.empty() ? "" : paint(row[i].tone, row[i].text);
      line += fmt::format("  {}{}", i < text_columns ? text : padding, i < text_columns ? padding : text);
    }
    print_line(line.substr(0, line.find_last_not_of(' ') + 1));
  }
}

std::string duration_text(double seconds) {
  const auto whole = static_cast<long long>(std::min(seconds, 1e15));
  if (seconds < 1) return fmt::format("{:.0f} ms", seconds * 1000);
  if (seconds < 60) return fmt::format("{:.1f} s", seconds);
  if (seconds < 3600) return fmt::format("{} min {} s", whole / 60, whole % 60);
  return fmt::format("{} h {} min", whole / 3600, whole % 3600 / 60);
}

}  // namespace ksweep

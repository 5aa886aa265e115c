#include "reports/terminal.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <iostream>
#include <numeric>
#include <utility>

#include "reports/wrapping.hpp"

namespace ksweep {
namespace {

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

constexpr std::string_view clear_line = "\r\033[K";
constexpr size_t column_gap = 2;

// There is one screen, however many objects write to it.
bool& shows_status() {
  static bool is_shown = false;
  return is_shown;
}

// The widths that a column of a table can have.
struct ColumnWidths {
  size_t natural = 0;
  size_t of_body = 0;     // with only the heading wrapped
  size_t of_phrases = 0;  // with the cells wrapped at spaces
  size_t least = 0;       // with words also broken after punctuation, but not flags, figures or a row's name
};

bool is_heading(const Terminal::Rows& rows, const std::vector<Terminal::Cell>& row) {
  return &row == rows.data() && row.size() > 1 && row[1].tone == Tone::strong;
}

bool is_subheading(const Terminal::Rows& rows, const std::vector<Terminal::Cell>& row) {
  return row.size() == 1 && rows[0].size() > 1;
}

// A figure is not parted from its unit.
ColumnWidths widths_of(const Terminal::Rows& rows, size_t column, bool is_text) {
  constexpr size_t longest_kept_phrase = 32;
  ColumnWidths widths;
  for (const auto& row : rows) {
    if (column >= row.size() || is_subheading(rows, row)) continue;
    const std::string& text = row[column].text;
    const bool heads = is_heading(rows, row);
    const size_t whole = width_of(text);
    widths.natural = std::max(widths.natural, whole);
    if (!heads) widths.of_body = std::max(widths.of_body, whole);
    const size_t phrase = std::min(is_text || heads ? widest_phrase(text) : whole, longest_kept_phrase);
    const bool may_break = heads || (is_text && column > 0 && text.find("--") == std::string::npos);
    const size_t least = may_break ? std::min({phrase, widest_word_part(text), longest_kept_phrase / 2}) : phrase;
    if (heads) widths.of_body = std::max(widths.of_body, least);
    widths.of_phrases = std::max(widths.of_phrases, phrase);
    widths.least = std::max(widths.least, least);
  }
  return widths;
}

size_t column_count(const Terminal::Rows& rows) {
  size_t count = 0;
  for (const auto& row : rows) count = std::max(count, row.size());
  return count;
}

// Narrows the columns that have the most to spare: first by their headings, and then by their other cells.
std::vector<size_t> fitted_widths(const std::vector<ColumnWidths>& columns, size_t room) {
  std::vector<size_t> widths;
  for (const auto& column : columns) widths.push_back(column.natural);
  size_t total = std::accumulate(widths.begin(), widths.end(), column_gap * widths.size());
  const auto narrow_to = [&](auto floor_of) {
    for (; total > room; --total) {
      const auto spare = [&](size_t i) { return widths[i] - std::min(widths[i], floor_of(columns[i])); };
      size_t widest = 0;
      for (size_t i = 1; i < widths.size(); ++i) widest = spare(i) > spare(widest) ? i : widest;
      if (spare(widest) == 0) return;
      --widths[widest];
    }
  };
  size_t bodies = 0;
  for (const auto& column : columns) bodies += column_gap + column.of_body;
  narrow_to([](const ColumnWidths& column) { return std::max(column.of_body, column.of_phrases); });
  if (bodies <= room) narrow_to([](const ColumnWidths& column) { return column.of_body; });
  // A last column of sentences is of little use if it is only as wide as its longest word.
  const auto readable = [&](const ColumnWidths& column) {
    return &column == &columns.back() && column.of_body > room / 2 ? room * 2 / 5 : 0;
  };
  narrow_to([&](const ColumnWidths& column) { return std::max(column.of_phrases, readable(column)); });
  narrow_to([&](const ColumnWidths& column) { return std::max(column.least, readable(column)); });
  narrow_to([](const ColumnWidths& column) { return column.least; });
  narrow_to([](const ColumnWidths&) { return size_t{1}; });
  return widths;
}

}  // namespace

Terminal::Terminal(Stream stream, size_t width_in_pipe)
    : stream_(stream == Stream::output ? &std::cout : &std::cerr),
      descriptor_(stream == Stream::output ? STDOUT_FILENO : STDERR_FILENO),
      width_in_pipe_(width_in_pipe),
      is_interactive_(isatty(descriptor_) != 0 && environment("TERM") != "dumb"),
      has_colour_(is_interactive_ && environment("NO_COLOR").empty()) {}

// Asked each time, since the window may be resized during a run.
size_t Terminal::width() const {
  constexpr size_t narrowest = 20;
  constexpr size_t usual = 80;
  winsize window{};
  size_t columns = ioctl(descriptor_, TIOCGWINSZ, &window) == 0 ? window.ws_col : 0;
  const auto chosen = environment("COLUMNS");
  if (columns == 0) std::from_chars(chosen.data(), chosen.data() + chosen.size(), columns);
  return columns > 0 ? std::max(columns, narrowest) : is_interactive_ ? usual : width_in_pipe_;
}

std::string Terminal::paint(Tone tone, std::string_view text) const {
  std::string safe(text);
  std::ranges::replace_if(
      safe, [](unsigned char letter) { return letter < ' ' && letter != '\t'; }, '?');
  if (!has_colour_ || tone == Tone::plain) return safe;
  constexpr std::array codes{"0", "32", "1;31", "33", "2", "1"};
  return fmt::format("\033[{}m{}\033[0m", codes.at(static_cast<size_t>(tone)), safe);
}

void Terminal::write(std::string_view line) {
  clear_status();
  *stream_ << line << std::endl;
}

void Terminal::print_line(std::string_view line, size_t hanging) {
  const size_t room = width();
  if (line.size() <= room) return write(line);
  if (const size_t end = line.find('\n'); end != std::string_view::npos) {
    print_line(line.substr(0, end), hanging);
    return print_line(line.substr(end + 1), hanging);
  }
  const size_t spaces = std::min(line.find_first_not_of(' '), line.size());
  const size_t indent = std::min(spaces, room / 2);
  size_t further = 0;
  for (const auto& part : wrapped(line.substr(spaces), room - indent, hanging))
    write(std::string(indent + std::exchange(further, hanging), ' ') + part);
}

void Terminal::print_command(std::string_view lead, std::string_view command, Tone tone) {
  for (const auto& line : wrapped_command(lead, command, width())) {
    const size_t spaces = std::min(line.find_first_not_of(' '), line.size());
    write(line.substr(0, spaces) + paint(tone, line.substr(spaces)));
  }
}

void Terminal::show_status(std::string_view line) {
  if (!is_interactive_) return;
  std::cout << clear_line << paint(Tone::plain, wrapped(line, width() - 1)[0]) << std::flush;
  shows_status() = true;
}

void Terminal::clear_status() {
  if (std::exchange(shows_status(), false)) std::cout << clear_line << std::flush;
}

bool Terminal::fits(const Rows& rows) const {
  size_t total = 0;
  for (size_t i = 0; i < column_count(rows); ++i) total += column_gap + widths_of(rows, i, false).of_body;
  return total <= width();
}

void Terminal::print_table(const Rows& rows, size_t text_columns) {
  const size_t count = column_count(rows);
  if (count == 0) return;
  std::vector<ColumnWidths> possible;
  for (size_t column = 0; column < count; ++column) possible.push_back(widths_of(rows, column, column < text_columns));
  const auto needed_by = [&](size_t column) { return column_gap + possible[column].least; };
  const auto print = [&](const std::vector<size_t>& columns) {
    std::vector<ColumnWidths> chosen;
    for (const size_t column : columns) chosen.push_back(possible[column]);
    print_columns(rows, columns, fitted_widths(chosen, width()), text_columns);
  };
  std::vector<size_t> columns{0};
  size_t total = needed_by(0);
  for (size_t i = 1; i < count; ++i) {
    if (columns.size() > 1 && total + needed_by(i) > width()) {
      print(std::exchange(columns, {0}));
      write("");
      total = needed_by(0);
    }
    columns.push_back(i);
    total += needed_by(i);
  }
  print(columns);
}

void Terminal::print_columns(const Rows& rows, const std::vector<size_t>& columns, const std::vector<size_t>& widths,
                             size_t text_columns) {
  for (const auto& row : rows) {
    if (is_subheading(rows, row)) {
      print_line("  " + paint(row[0].tone, row[0].text));
      continue;
    }
    std::vector<std::vector<std::string>> cells;
    size_t height = 1;
    for (size_t i = 0; i < columns.size() && columns[i] < row.size(); ++i)
      height =
          std::max(height, cells.emplace_back(wrapped(paint(Tone::plain, row[columns[i]].text), widths[i])).size());
    std::vector<std::string> lines(height);
    for (size_t i = 0, start = column_gap; i < cells.size(); start += widths[i++] + column_gap) {
      size_t line = is_heading(rows, row) ? height - cells[i].size() : 0;
      for (const auto& part : cells[i]) {
        std::string& text = lines[line++];
        const size_t place = start + (columns[i] < text_columns ? 0 : widths[i] - std::min(widths[i], width_of(part)));
        if (!part.empty())
          text.append(place - std::min(place, width_of(text)), ' ').append(paint(row[columns[i]].tone, part));
      }
    }
    for (const auto& line : lines) write(line);
  }
}

void print_error(std::string_view message) {
  Terminal(Terminal::Stream::error).print_line(fmt::format("ksweep: {}", message));
}

std::string duration_text(double seconds) {
  const auto whole = static_cast<long long>(std::min(seconds, 1e15));
  if (seconds < 1) return fmt::format("{:.0f} ms", seconds * 1000);
  if (seconds < 60) return fmt::format("{:.1f} s", seconds);
  if (seconds < 3600) return fmt::format("{} min {} s", whole / 60, whole % 60);
  return fmt::format("{} h {} min", whole / 3600, whole % 3600 / 60);
}

}  // namespace ksweep

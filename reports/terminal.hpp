#pragma once

#include <iosfwd>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

namespace ksweep {

enum class Tone { plain, good, bad, caution, faint, strong };

// Standard output or error. On a terminal it has colour (unless NO_COLOR is set), and everything is wrapped to fit. In
// a pipe it is plain and no line is broken, unless COLUMNS is set.
class Terminal {
 public:
  enum class Stream { output, error };
  static constexpr size_t unlimited = std::numeric_limits<size_t>::max();

  // `width_in_pipe` is for text that only people read, such as the help.
  explicit Terminal(Stream stream = Stream::output, size_t width_in_pipe = unlimited);

  bool is_interactive() const { return is_interactive_; }
  size_t width() const;
  // Control characters in the text, which may be a library's or a user's, are shown as '?'.
  std::string paint(Tone tone, std::string_view text) const;
  // The text may be painted. What does not fit goes on the next lines, indented by `hanging` more.
  void print_line(std::string_view line, size_t hanging = 2);
  // A command for a shell after `lead`, such as "    repeat: ". It can be pasted even if it takes several lines.
  void print_command(std::string_view lead, std::string_view command, Tone tone = Tone::faint);

  // A line that the next output of any Terminal replaces. Nothing in a pipe.
  void show_status(std::string_view line);
  static void clear_status();

  struct Cell {
    std::string text;
    Tone tone = Tone::plain;
  };
  using Rows = std::vector<std::vector<Cell>>;
  // The first `text_columns` are aligned left, and the others right. Cells are wrapped to fit. If that is not enough,
  // the last columns follow as a further table, with the first column again. A later row of one cell is a subheading,
  // and may take the whole width.
  void print_table(const Rows& rows, size_t text_columns = 1);
  // Whether the table fits with only its headings wrapped.
  bool fits(const Rows& rows) const;

 private:
  void write(std::string_view line);
  void print_columns(const Rows& rows, const std::vector<size_t>& columns, const std::vector<size_t>& widths,
                     size_t text_columns);

  std::ostream* stream_;
  int descriptor_;
  size_t width_in_pipe_;
  bool is_interactive_;
  bool has_colour_;
};

// "ksweep: ..." on standard error.
void print_error(std::string_view message);

// "850 ms", "4.2 s", "3 min 20 s".
std::string duration_text(double seconds);

}  // namespace ksweep

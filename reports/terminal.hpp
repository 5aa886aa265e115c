#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ksweep {

enum class Tone { plain, good, bad, caution, faint, strong };

// Standard output: with colour on a terminal (unless NO_COLOR is set), and plain in a pipe.
class Terminal {
 public:
  Terminal();

  bool is_interactive() const { return is_interactive_; }
  // Control characters in the text, which may be a library's or a user's, are shown as '?'.
  std::string paint(Tone tone, std::string_view text) const;
  void print_line(std::string_view line);
  // A line that the next output replaces. Nothing in a pipe.
  void show_status(std::string_view line);

  struct Cell {
    std::string text;
    Tone tone = Tone::plain;
  };
  // The first `text_columns` are aligned left, and the others right.
  void print_table(const std::vector<std::vector<Cell>>& rows, size_t text_columns = 1);

 private:
  bool is_interactive_;
  bool has_colour_;
  bool shows_status_ = false;
};

// "850 ms", "4.2 s", "3 min 20 s".
std::string duration_text(double seconds);

}  // namespace ksweep

// The files of descriptions, split into their entries.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "signatures/description.hpp"

namespace ksweep {

// A line that is not indented, with the indented ones after it.
struct DescriptionEntry {
  enum class Sort { routine, option, kinds };

  Sort sort;
  std::string_view name;
  std::string_view text;
  std::string_view file;
  int line;

  std::string_view first_line() const { return text.substr(0, text.find('\n')); }
  std::string place() const { return std::string(file) + ":" + std::to_string(line); }
};

// The first line of a routine's entry.
struct RoutineHeading {
  std::string_view real_name;
  std::string_view complex_name;
  std::string_view precisions;
  Popularity popularity;
  const DescriptionEntry* like;  // may be null
  std::string_view summary;
};

const std::vector<DescriptionEntry>& description_entries();
// The last one before `from` in its file, or else the one in common.txt; a routine may be in any file. Null if there is
// none.
const DescriptionEntry* visible_entry(const DescriptionEntry& from, DescriptionEntry::Sort sort, std::string_view name);
// These two throw std::logic_error, naming the place.
RoutineHeading heading_of(const DescriptionEntry& routine);
void parse_description(const DescriptionEntry& routine, bool is_complex, RoutineDescription& into);

// Reads text from left to right, skipping white space. Throws std::logic_error.
class DescriptionCursor {
 public:
  explicit DescriptionCursor(std::string_view text) : rest_(text) {}

  std::string_view rest();
  bool take(std::string_view start);
  // A name, or nothing.
  std::string_view next_word();
  std::string_view word();
  bool take_word(std::string_view wanted);
  // What lies between brackets, if the text goes on with `opening`.
  std::optional<std::string_view> enclosed(char opening);
  // The rest, split at the commas that are outside brackets.
  std::vector<std::string_view> items();
  void require_end();

 private:
  size_t end_of_item(size_t from) const;

  std::string_view rest_;
};

}  // namespace ksweep

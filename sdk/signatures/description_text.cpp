#include "signatures/description_text.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <stdexcept>

#include "signatures/description_file.hpp"

namespace ksweep {
namespace {

DescriptionEntry entry_at(std::string_view line, std::string_view file, int number) {
  using enum DescriptionEntry::Sort;
  DescriptionCursor cursor(line);
  const auto sort = cursor.take_word("option") ? option : cursor.take_word("kinds") ? kinds : routine;
  auto name = cursor.next_word();
  cursor.take(name);
  if (sort == option && !cursor.rest().starts_with('{')) name = cursor.next_word();
  return {sort, name, line, file, number};
}

std::vector<DescriptionEntry> split_into_entries() {
  std::vector<DescriptionEntry> entries;
  for (const DescriptionFile* file = description_files; file->name != nullptr; ++file) {
    const size_t earlier = entries.size();
    int number = 1;
    for (std::string_view rest = file->text; !rest.empty(); ++number) {
      const auto line = rest.substr(0, rest.find('\n'));
      rest.remove_prefix(std::min(rest.size(), line.size() + 1));
      if (line.starts_with(' ') && entries.size() > earlier) {
        entries.back().text = {entries.back().text.begin(), line.end()};
      } else if (!line.empty() && line[0] != '#') {
        entries.push_back(entry_at(line, file->name, number));
      }
    }
  }
  return entries;
}

}  // namespace

const std::vector<DescriptionEntry>& description_entries() {
  static const auto& entries = *new auto(split_into_entries());  // a recorded program may call LAPACK while it exits
  return entries;
}

const DescriptionEntry* visible_entry(const DescriptionEntry& from, DescriptionEntry::Sort sort,
                                      std::string_view name) {
  static const auto& by_name = []() -> auto& {
    auto& entries = *new std::multimap<std::string_view, const DescriptionEntry*>;  // never freed, like the entries
    for (const DescriptionEntry& entry : description_entries()) entries.emplace(entry.name, &entry);
    return entries;
  }
  ();
  const DescriptionEntry* found = nullptr;
  for (auto [place, end] = by_name.equal_range(name); place != end; ++place) {
    const DescriptionEntry& entry = *place->second;
    if (entry.sort != sort) continue;
    const bool is_shared = entry.file == "common.txt" || sort == DescriptionEntry::Sort::routine;
    if (entry.file == from.file ? &entry < &from : is_shared && found == nullptr) found = &entry;
  }
  return found;
}

RoutineHeading heading_of(const DescriptionEntry& routine) try {
  constexpr std::array<std::string_view, 3> popularities{"popular", "common", "rare"};
  RoutineHeading heading{};
  DescriptionCursor cursor(routine.first_line());
  heading.real_name = cursor.word();
  heading.complex_name = cursor.take("/") ? cursor.word() : heading.real_name;
  heading.precisions = cursor.rest().substr(0, cursor.rest().find(' '));
  cursor.take(heading.precisions);
  const auto* popularity = std::ranges::find(popularities, cursor.word());
  if (popularity == popularities.end()) throw std::logic_error("expected popular, common or rare");
  heading.popularity = static_cast<Popularity>(popularity - popularities.begin());
  if (cursor.take_word("like")) {
    heading.like = visible_entry(routine, DescriptionEntry::Sort::routine, cursor.word());
    if (heading.like == nullptr) throw std::logic_error("`like` must name an earlier routine, or one of another file");
  }
  if (!cursor.take(":")) throw std::logic_error("expected a colon and a summary");
  heading.summary = cursor.rest();
  return heading;
} catch (const std::logic_error& error) {
  throw std::logic_error(routine.place() + ": " + error.what());
}

std::string_view DescriptionCursor::rest() {
  const auto is_space = [](char letter) { return letter == ' ' || letter == '\n'; };
  while (!rest_.empty() && is_space(rest_.front())) rest_.remove_prefix(1);
  while (!rest_.empty() && is_space(rest_.back())) rest_.remove_suffix(1);
  return rest_;
}

bool DescriptionCursor::take(std::string_view start) {
  if (!rest().starts_with(start)) return false;
  rest_.remove_prefix(start.size());
  return true;
}

std::string_view DescriptionCursor::next_word() {
  const auto text = rest();
  const auto is_in_word = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  return {text.begin(), std::ranges::find_if_not(text, is_in_word)};
}

std::string_view DescriptionCursor::word() {
  const auto found = next_word();
  if (found.empty()) throw std::logic_error("expected a name at '" + std::string(rest_) + "'");
  take(found);
  return found;
}

bool DescriptionCursor::take_word(std::string_view wanted) { return next_word() == wanted && take(wanted); }

// The first comma or closing bracket that is not between brackets, or else the end.
size_t DescriptionCursor::end_of_item(size_t from) const {
  for (int depth = 0; from < rest_.size(); ++from) {
    const char letter = rest_[from];
    if (letter == '(' || letter == '[' || letter == '{') ++depth;
    if (letter == ')' || letter == ']' || letter == '}' ? depth-- == 0 : letter == ',' && depth == 0) break;
  }
  return from;
}

std::optional<std::string_view> DescriptionCursor::enclosed(char opening) {
  if (!take({&opening, 1})) return std::nullopt;
  size_t end = end_of_item(0);
  while (end < rest_.size() && rest_[end] == ',') end = end_of_item(end + 1);
  if (end == rest_.size()) throw std::logic_error(std::string("a '") + opening + "' is not closed");
  const auto inside = rest_.substr(0, end);
  rest_.remove_prefix(end + 1);
  return inside;
}

std::vector<std::string_view> DescriptionCursor::items() {
  std::vector<std::string_view> found;
  while (!rest().empty()) {
    const size_t end = end_of_item(0);
    found.push_back(DescriptionCursor(rest_.substr(0, end)).rest());
    rest_.remove_prefix(end);
    if (!take(",")) require_end();
  }
  return found;
}

void DescriptionCursor::require_end() {
  if (!rest().empty()) throw std::logic_error("'" + std::string(rest_) + "' is not understood");
}

}  // namespace ksweep

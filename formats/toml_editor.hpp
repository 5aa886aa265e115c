#pragma once

#include <map>
#include <string>
#include <vector>

#include "formats/toml_file.hpp"

namespace ksweep {

// Changes the text of a TOML file and leaves the rest as it was typed, which toml++ cannot do. No comment is lost.
// Tables are those that were parsed from the text, and have a [header].
class TomlEditor {
 public:
  explicit TomlEditor(std::string_view text);

  // `value` is in TOML's syntax. An empty one removes the key.
  void set(const toml::table& table, std::string_view key, const std::string& value);
  void remove(const toml::table& table);
  void append(const std::string& lines) { lines_.push_back(lines); }
  std::string text() const;

 private:
  void replace(size_t first_line, size_t last_line, const std::string& text);

  std::vector<std::string> lines_;       // by their numbers in the parsed text
  std::map<size_t, std::string> added_;  // by the line that they follow
  bool has_crlf_;
};

}  // namespace ksweep

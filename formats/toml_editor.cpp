#include "formats/toml_editor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <sstream>
#include <utility>

#include "ksweep/toml_limits.hpp"

namespace ksweep {
namespace {

// Each with its newline.
std::string comments_in(std::string_view text) {
  std::string comments;
  for (size_t at = 0; (at = text.find_first_of("#\"'", at)) < text.size();) {
    const size_t end = end_of_toml_text(text, at);
    if (text[at] == '#') comments.append(text.substr(at, end - at)).push_back('\n');
    at = end;
  }
  return comments;
}

}  // namespace

TomlEditor::TomlEditor(std::string_view text) : lines_{""}, has_crlf_(text.find("\r\n") != std::string_view::npos) {
  std::istringstream stream(boost::replace_all_copy(std::string(text), "\r\n", "\n"));
  for (std::string line; std::getline(stream, line);) lines_.push_back(line + '\n');
}

void TomlEditor::replace(size_t first_line, size_t last_line, const std::string& text) {
  std::string old;
  for (size_t i = first_line; i <= last_line; ++i) old += std::exchange(lines_.at(i), {});
  const auto comments = comments_in(old);
  const bool stays_beside = first_line == last_line && !text.empty() && !comments.empty();
  lines_[first_line] = stays_beside ? text + "  " + comments : comments + (text.empty() ? "" : text + '\n');
}

void TomlEditor::set(const toml::table& table, std::string_view key, const std::string& value) {
  const auto line = value.empty() ? "" : fmt::format("{} = {}", key, value);
  if (const auto* node = table.get(key)) return replace(node->source().begin.line, node->source().end.line, line);
  size_t last_line = table.source().begin.line;
  for (const auto& [name, node] : table) last_line = std::max<size_t>(last_line, node.source().end.line);
  if (!line.empty()) added_[last_line] += line + '\n';
}

void TomlEditor::remove(const toml::table& table) {
  for (const auto& [key, node] : table) set(table, key.str(), "");
  const size_t header = table.source().begin.line;
  replace(header, header, "");
  if (lines_[header].empty() && lines_[header - 1] == "\n") lines_[header - 1].clear();
}

std::string TomlEditor::text() const {
  std::string text;
  for (size_t i = 0; i < lines_.size(); ++i) text += lines_[i] + (added_.contains(i) ? added_.at(i) : "");
  return has_crlf_ ? boost::replace_all_copy(text, "\n", "\r\n") : text;
}

}  // namespace ksweep

#include "formats/toml_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/usage_error.hpp"
#include "formats/text_file.hpp"
#include "ksweep/toml_limits.hpp"

namespace ksweep {

toml::table read_toml_file(const std::string& path) { return parse_toml(read_text_file(path), path); }

toml::table parse_toml(std::string_view text, const std::string& path) {
  if (const auto line = line_of_long_key(text)) throw UsageError(fmt::format("{}:{}", path, *line), long_key_complaint);
  try {
    return toml::parse(text, std::string_view(path));
  } catch (const toml::parse_error& error) {
    throw UsageError(fmt::format("{}:{}", path, error.source().begin.line), error.description());
  }
}

std::string place_of(const toml::source_region& source) {
  return fmt::format("{}:{}", source.path ? *source.path : "", source.begin.line);
}

void allow_keys(const toml::table& table, const std::vector<std::string>& keys) {
  for (const auto& [key, value] : table) {
    if (std::ranges::count(keys, key.str()) == 0)
      throw UsageError(place_of(key.source()), unknown_name("key", key.str(), keys));
  }
}

const toml::table& as_table(const toml::node& node, std::string_view key) {
  if (!node.is_table()) throw UsageError(place_of(node.source()), fmt::format("{} must be a table", key));
  return *node.as_table();
}

Located as_text(const toml::node& node, std::string_view key) {
  auto place = place_of(node.source());
  if (const auto* text = node.as_string()) return {text->get(), place};
  if (const auto* integer = node.as_integer()) return {fmt::to_string(integer->get()), place};
  if (const auto* real = node.as_floating_point()) return {fmt::to_string(real->get()), place};
  if (const auto* boolean = node.as_boolean()) return {fmt::to_string(boolean->get()), place};
  throw UsageError(place, fmt::format("{} takes text, numbers or booleans", key));
}

std::vector<Located> as_texts(const toml::node& node, std::string_view key) {
  if (!node.is_array()) return {as_text(node, key)};
  std::vector<Located> texts;
  for (const auto& item : *node.as_array()) texts.push_back(as_text(item, key));
  return texts;
}

std::vector<const toml::table*> tables_at(const toml::table& parent, std::string_view key) {
  const toml::node* node = parent.get(key);
  if (node == nullptr) return {};
  if (!node->is_array()) return {&as_table(*node, key)};
  std::vector<const toml::table*> tables;
  for (const auto& item : *node->as_array()) tables.push_back(&as_table(item, fmt::format("each {}", key)));
  return tables;
}

const toml::node& required_key(const toml::table& table, std::string_view key) {
  if (!table.contains(key)) throw UsageError(place_of(table.source()), fmt::format("the key '{}' is missing", key));
  return *table.get(key);
}

}  // namespace ksweep

#include "kernels/toml_input.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "ksweep/plugin.hpp"
#include "ksweep/toml_limits.hpp"

namespace ksweep::plugin {

std::string read_text(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file || !std::filesystem::is_regular_file(path)) {
    throw Error(KSWEEP_INVALID, fmt::format("cannot read {}: {}", path,
                                            file ? "it is not a file" : std::generic_category().message(errno)));
  }
  std::ostringstream whole;
  whole << file.rdbuf();
  std::string text = whole.str();
  if (text.find('\0') != std::string::npos)
    throw Error(KSWEEP_INVALID, path + ": this is UTF-16 or not text; save it as UTF-8");
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  return text.starts_with(byte_order_mark) ? text.substr(byte_order_mark.size()) : text;
}

toml::table read_toml(const std::string& path) {
  const std::string text = read_text(path);
  if (const auto line = line_of_long_key(text))
    throw Error(KSWEEP_INVALID, fmt::format("{}:{}: {}", path, *line, long_key_complaint));
  try {
    return toml::parse(text, std::string_view(path));
  } catch (const toml::parse_error& error) {
    throw Error(KSWEEP_INVALID, fmt::format("{}:{}: {}", path, error.source().begin.line, error.description()));
  }
}

std::string place_of(const toml::node& node) {
  return fmt::format("{}:{}", node.source().path ? *node.source().path : "", node.source().begin.line);
}

void refuse(const toml::node& node, std::string_view message) {
  throw Error(KSWEEP_INVALID, fmt::format("{}: {}", place_of(node), message));
}

void allow_keys(const toml::table& table, const std::vector<std::string_view>& keys) {
  for (const auto& [key, value] : table) {
    if (std::ranges::count(keys, key.str()) == 0)
      refuse(value, fmt::format("unknown key '{}' (choices: {})", key.str(), fmt::join(keys, ", ")));
  }
}

const toml::node& required(const toml::table& table, std::string_view key) {
  if (!table.contains(key)) refuse(table, fmt::format("the key '{}' is missing", key));
  return *table.get(key);
}

const toml::table& table_at(const toml::table& table, std::string_view key) {
  static const toml::table empty;
  const toml::node* node = table.get(key);
  if (node != nullptr && !node->is_table()) refuse(*node, fmt::format("{} must be a table", key));
  return node != nullptr ? *node->as_table() : empty;
}

std::string text_of(const toml::node& node) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* integer = node.as_integer()) return fmt::to_string(integer->get());
  if (const auto* real = node.as_floating_point()) return fmt::to_string(real->get());
  if (const auto* boolean = node.as_boolean()) return fmt::to_string(boolean->get());
  refuse(node, "expected text or a number");
}

int64_t integer_of(const toml::node& node) {
  const auto text = text_of(node);
  int64_t value = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (failure != std::errc() || *end != '\0') refuse(node, fmt::format("'{}' is not an integer", text));
  return value;
}

std::vector<const toml::node*> items_of(const toml::node* node) {
  if (node == nullptr) return {};
  if (!node->is_array()) return {node};
  std::vector<const toml::node*> items;
  for (const auto& item : *node->as_array()) items.push_back(&item);
  return items;
}

}  // namespace ksweep::plugin

// Reading users' TOML files. Each of these throws Error, naming the file and line.
#pragma once

#include <toml++/toml.h>

#include <string>
#include <vector>

namespace ksweep::plugin {

// Without a byte-order mark.
std::string read_text(const std::string& path);
toml::table read_toml(const std::string& path);

// "kernel.toml:12"
std::string place_of(const toml::node& node);
[[noreturn]] void refuse(const toml::node& node, std::string_view message);
void allow_keys(const toml::table& table, const std::vector<std::string_view>& keys);
const toml::node& required(const toml::table& table, std::string_view key);

// An empty table if the key is absent.
const toml::table& table_at(const toml::table& table, std::string_view key);
// A string, number or boolean, as it would be typed on the command line.
std::string text_of(const toml::node& node);
int64_t integer_of(const toml::node& node);
// The items of an array, or the node alone; nothing for null.
std::vector<const toml::node*> items_of(const toml::node* node);

}  // namespace ksweep::plugin

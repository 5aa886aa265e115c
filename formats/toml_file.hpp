// What the readers of TOML files share. Each of these throws UsageError, naming the file and line.
#pragma once

#include <toml++/toml.h>

#include <string>
#include <string_view>
#include <vector>

#include "space/suite.hpp"

namespace ksweep {

toml::table read_toml_file(const std::string& path);
// The same, for a file that has been read already.
toml::table parse_toml(std::string_view text, const std::string& path);

// "suite.toml:12"
std::string place_of(const toml::source_region& source);
// Refuses any other key, suggesting the nearest.
void allow_keys(const toml::table& table, const std::vector<std::string>& keys);

const toml::table& as_table(const toml::node& node, std::string_view key);
// A string, number or boolean, as it would be typed on the command line.
Located as_text(const toml::node& node, std::string_view key);
// An array of those, or a single one.
std::vector<Located> as_texts(const toml::node& node, std::string_view key);
// The tables of [[key]]; none if the key is absent.
std::vector<const toml::table*> tables_at(const toml::table& parent, std::string_view key);
const toml::node& required_key(const toml::table& table, std::string_view key);

}  // namespace ksweep

// A YAML document as plain values, with aliases and merge keys resolved, so that a change to one place changes no
// other.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ksweep {

// The accessors throw UsageError, naming the place and the nearest key. An empty value is an empty list or mapping.
struct YamlNode {
  enum class Form : uint8_t { empty, plain, quoted, list, mapping };

  Form form = Form::empty;
  std::string place{};  // "file.yaml:12"; in a mapping, that of the key
  std::string key{};    // in a mapping
  std::string text{};
  std::vector<YamlNode> children{};
  bool repeats_key = false;  // it replaced an earlier value

  const std::vector<YamlNode>& items(std::string_view what) const;
  const std::vector<YamlNode>& entries(std::string_view what) const;
  const std::string& word() const;
  bool flag() const;
  int64_t integer(std::string_view what, int64_t least) const;

  // Null if the key is absent or has no value.
  const YamlNode* find(std::string_view name) const;
  bool flag_at(std::string_view name, bool otherwise) const;
  // Adds the key if it is absent.
  YamlNode& operator[](const std::string& name);
};

YamlNode read_yaml(const std::string& path);
// With an empty `path`, errors have no place.
YamlNode parse_yaml(std::string text, const std::string& path);
std::string yaml_text(const YamlNode& document);

}  // namespace ksweep

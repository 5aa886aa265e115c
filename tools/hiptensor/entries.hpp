// A file's keys, and the entries of their lists. Everything here throws UsageError, naming the line and the key.
#pragma once

#include <optional>
#include <span>

#include "families/tensor/geometry.hpp"
#include "tools/common/yaml_tree.hpp"

namespace ksweep::hiptensor {

using Integers = std::vector<int64_t>;
using Words = std::vector<std::string>;

// An item of a key's list, or a part of one.
struct Entry {
  const YamlNode* node;
  std::string_view key;
  size_t number;  // from 1

  // "Lengths entry 2"
  std::string name() const;
  [[noreturn]] void refuse(std::string_view why) const;

  bool is_list() const { return node->form == YamlNode::Form::list; }
  std::vector<Entry> parts() const;
  Integers integers(int64_t least) const;
  double real() const;
  // Its place among `names`, each of which follows one of `prefixes`.
  size_t choice(std::span<const std::string_view> names, std::initializer_list<std::string_view> prefixes) const;
};

class File {
 public:
  // Checks which keys there are.
  explicit File(const YamlNode& document);

  tensor::Operation operation() const { return operation_; }
  // None if the key is absent.
  std::vector<Entry> entries(std::string_view key) const;
  std::vector<Entry> required(std::string_view key) const;
  bool has(std::string_view key) const { return find(key) != nullptr; }
  // At the key's line, or else at the file's first.
  [[noreturn]] void refuse(std::string_view key, std::string_view why) const;

 private:
  const YamlNode* find(std::string_view key) const;
  tensor::Operation infer_operation() const;

  const YamlNode* document_;
  tensor::Operation operation_ = tensor::Operation::contraction;
};

// Whether the key is one of the format's.
bool is_key(std::string_view key);

}  // namespace ksweep::hiptensor

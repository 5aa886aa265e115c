#include "tools/hiptensor/entries.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/usage_error.hpp"
#include "space/value.hpp"

namespace ksweep::hiptensor {
namespace {

using tensor::Operation;

struct Key {
  std::string_view name;
  std::string_view kinds;  // the kinds of file that may have it: contraction, element-wise or permutation, reduction
};

constexpr std::array<Key, 16> all_keys{{{"Log Level", "cer"},
                                        {"Tensor Data Types", "cer"},
                                        {"Algorithm Types", "c"},
                                        {"Worksize Prefs", "c"},
                                        {"Operators", "cer"},
                                        {"Alphas", "cer"},
                                        {"Betas", "cer"},
                                        {"Gammas", "e"},
                                        {"Lengths", "cer"},
                                        {"Modes", "c"},
                                        {"Strides", "c"},
                                        {"Permuted Dims", "e"},
                                        {"Output Dims", "r"},
                                        {"Ranges", "cer"},
                                        {"Random Ranges", "cer"},
                                        {"Memory Layout", "cer"}}};

}  // namespace

bool is_key(std::string_view key) { return std::ranges::count(all_keys, key, &Key::name) > 0; }

std::string Entry::name() const { return fmt::format("{} entry {}", key, number); }

void Entry::refuse(std::string_view why) const { throw UsageError(node->place, fmt::format("{}: {}", name(), why)); }

std::vector<Entry> Entry::parts() const {
  if (!is_list()) refuse("a list in [ ] is needed here");
  std::vector<Entry> all;
  for (const auto& part : node->children) all.push_back({&part, key, number});
  return all;
}

Integers Entry::integers(int64_t least) const {
  Integers all;
  const auto what = name();
  for (const auto& part : parts()) all.push_back(part.node->integer(what, least));
  return all;
}

double Entry::real() const {
  if (node->text.empty()) refuse("one number is needed here");
  try {
    return parse_real(node->text);
  } catch (const UsageError& error) {
    refuse(error.what());
  }
}

size_t Entry::choice(std::span<const std::string_view> names, std::initializer_list<std::string_view> prefixes) const {
  if (node->text.empty()) refuse("one name is needed here");
  Words spellings;
  for (size_t i = 0; i < names.size(); ++i) {
    for (const auto prefix : prefixes) {
      if (node->text == std::string(prefix).append(names[i])) return i;
    }
    spellings.push_back(std::string(*prefixes.begin()).append(names[i]));
  }
  refuse(unknown_name("name", node->text, spellings));
}

File::File(const YamlNode& document) : document_(&document) {
  for (const auto& entry : document.children) {
    if (entry.repeats_key) refuse(entry.key, "the key is given twice");
    if (is_key(entry.key)) continue;
    Words names;
    for (const auto& key : all_keys) names.emplace_back(key.name);
    throw UsageError(entry.place, unknown_name("key", entry.key, names));
  }
  operation_ = infer_operation();
  const auto& signature = tensor::signatures.at(static_cast<size_t>(operation_));
  for (const auto& key : all_keys) {
    if (has(key.name) && !tensor::has_label(key.kinds, signature.is_elementwise() ? 'e' : signature.name[0]))
      refuse(key.name, fmt::format("a {} file has no such key", signature.name));
  }
}

Operation File::infer_operation() const {
  if (has("Output Dims") && !has("Modes")) return Operation::reduction;
  if (has("Modes") || (!has("Permuted Dims") && has("Algorithm Types"))) return Operation::contraction;
  if (!has("Permuted Dims")) refuse("Modes, Permuted Dims or Output Dims", "one of these keys is needed");
  const Entry first = required("Operators")[0];
  switch (first.is_list() ? first.parts().size() : 1) {
    case 1:
    case 2: return Operation::permutation;
    case 3: return Operation::binary;
    case 5: return Operation::trinary;
    default: first.refuse("a permutation has 1 or 2 operators, a binary operation 3, and a trinary one 5");
  }
}

const YamlNode* File::find(std::string_view key) const {
  const auto found = std::ranges::find(document_->children, key, &YamlNode::key);
  return found == document_->children.end() ? nullptr : &*found;
}

void File::refuse(std::string_view key, std::string_view why) const {
  throw UsageError((has(key) ? *find(key) : document_->children[0]).place, fmt::format("{}: {}", key, why));
}

std::vector<Entry> File::entries(std::string_view key) const {
  std::vector<Entry> all;
  if (const YamlNode* list = find(key)) {
    for (const auto& item : list->items(key)) all.push_back({&item, list->key, all.size() + 1});
  }
  return all;
}

std::vector<Entry> File::required(std::string_view key) const {
  auto all = entries(key);
  if (all.empty()) refuse(key, fmt::format("Empty {}; {}", key, has(key) ? "list at least one" : "the key is missing"));
  return all;
}

}  // namespace ksweep::hiptensor

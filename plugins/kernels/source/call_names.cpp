#include "kernels/source/call_names.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "common/blas_flags.hpp"
#include "common/tensor_call.hpp"

namespace ksweep::plugin {
namespace {

// Calls visit(word, the text since the word before) for each identifier or number, and returns the text after the last.
std::string_view for_each_word(std::string_view text,
                               const std::function<void(const std::string&, std::string_view)>& visit) {
  const auto is_in_word = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  while (std::ranges::any_of(text, is_in_word)) {
    const auto* const start = std::ranges::find_if(text, is_in_word);
    const auto* const end = std::find_if_not(start, text.end(), is_in_word);
    visit({start, end}, {text.begin(), start});
    text = {end, text.end()};
  }
  return text;
}

// A word without a number of its own can only be compared.
int64_t number_of_word(const std::string& word) {
  const auto known = numbered_words().find(word);
  return known != numbered_words().end() ? known->second
                                         : 1000 + static_cast<int64_t>(std::hash<std::string>()(word) >> 2U);
}

// x_stride0 is the owner x, the property "stride" and the index 0.
struct ShapeName {
  std::string owner;
  std::string property{};
  std::optional<size_t> index{};

  explicit ShapeName(const std::string& name) : owner(name.substr(0, name.rfind('_'))) {
    if (owner == name) return;
    property = name.substr(owner.size() + 1);
    if (property.empty() || std::isdigit(static_cast<unsigned char>(property.back())) == 0) return;
    index = property.back() - '0';
    property.pop_back();
  }
};

// Beyond its rank, an operand has the extent 1 and the stride 0.
std::optional<int64_t> shape_of(const ksweep_operand& operand, const ShapeName& name) {
  if (name.index) {
    const bool exists = *name.index < static_cast<size_t>(operand.rank);
    if (name.property == "extent") return exists ? operand.extents[*name.index] : 1;
    if (name.property == "stride") return exists ? operand.strides[*name.index] : 0;
    return std::nullopt;
  }
  if (name.property == "rank") return operand.rank;
  return name.property == "origin" ? std::optional(operand.origin) : std::nullopt;
}

// For a tensor function: M_modes, M_extent0 or M_strideA0, and likewise for N, K and batch.
std::optional<int64_t> shape_of(const TensorCall& call, const ShapeName& name) {
  const std::map<std::string, const Modes*> groups{
      {"M", &call.m}, {"N", &call.n}, {"K", &call.k}, {"batch", &call.batch}};
  if (!groups.contains(name.owner)) return std::nullopt;
  const Modes& modes = *groups.at(name.owner);
  if (!name.index) return name.property == "modes" ? std::optional(std::ssize(modes)) : std::nullopt;
  const Mode mode = *name.index < modes.size() ? modes[*name.index] : Mode{};
  for (const size_t tensor : {tensor_a, tensor_b, tensor_c, tensor_d}) {
    if (name.property == fmt::format("stride{}", "ABCD"[tensor])) return mode.strides.at(tensor);
  }
  return name.property == "extent" ? std::optional(mode.extent) : std::nullopt;
}

}  // namespace

const Variables& numbered_words() {
  using enum BlasFlag;
  static const Variables words{{"row", int64_t(row_major)},
                               {"column", int64_t(column_major)},
                               {"n", int64_t(as_is)},
                               {"t", int64_t(transposed)},
                               {"c", int64_t(adjoint)},
                               {"upper", int64_t(upper)},
                               {"lower", int64_t(lower)},
                               {"nonunit", int64_t(non_unit)},
                               {"unit", int64_t(unit)},
                               {"left", int64_t(left)},
                               {"right", int64_t(right)},
                               {"false", 0},
                               {"true", 1}};
  return words;
}

std::string with_values(const std::string& text, const Variables& values) {
  std::string result;
  const auto rest = for_each_word(text, [&](const std::string& word, std::string_view before) {
    result.append(before).append(values.contains(word) ? std::to_string(values.at(word)) : word);
  });
  return result.append(rest);
}

const ksweep_operand* find_operand(const Call& call, const std::string& name) {
  return ksweep_find_operand(&call.abi(), name.c_str());
}

std::string names_in(const Call& call) {
  std::vector<const char*> names;
  for (const auto* const* option = call.abi().arguments; *option != nullptr; ++option) names.push_back((*option)->name);
  for (const auto* const* operand = call.abi().operands; *operand != nullptr; ++operand)
    names.push_back((*operand)->name);
  return fmt::format("{}", fmt::join(names, ", "));
}

std::vector<std::string> CallNames::add(const std::string& text, const std::string& place) {
  std::vector<std::string> names;
  std::string previous;
  for_each_word(text, [&](const std::string& word, std::string_view before) {
    const size_t next = text.find_first_not_of(' ', before.data() - text.data() + before.size() + word.size());
    const bool is_function = next != std::string::npos && text[next] == '(';
    if (!is_function && !before.ends_with('\'') && std::isdigit(static_cast<unsigned char>(word[0])) == 0) {
      names.push_back(word);
      places_.try_emplace(word, place);
      if (before.find("==") != std::string_view::npos || before.find("!=") != std::string_view::npos)
        comparisons_.emplace(word, previous);
    }
    previous = word;
  });
  return names;
}

bool CallNames::has_any_starting_with(std::string_view start) const {
  return std::ranges::any_of(places_, [&](const auto& entry) { return entry.first.starts_with(start); });
}

std::optional<std::string> CallNames::operand_in(const std::string& name) {
  const ShapeName parts(name);
  return shape_of(ksweep_operand{}, parts) ? std::optional(parts.owner) : std::nullopt;
}

std::optional<int64_t> CallNames::value_of_option(const ksweep_argument& option) const {
  if (option.kind == KSWEEP_OPTION_INTEGER) return option.integer;
  if (option.kind != KSWEEP_OPTION_CHOICE) return std::nullopt;
  if (std::isdigit(static_cast<unsigned char>(option.text[0])) != 0) return std::stoll(option.text);
  const auto compares_it = [&](const auto& comparison) { return comparison.second == option.name; };
  if (numbered_words().contains(option.text) || std::ranges::any_of(comparisons_, compares_it))
    return number_of_word(option.text);
  throw Error(KSWEEP_INVALID, fmt::format("{0}: {1} is a word; compare it, as in '{1} == {2}'", places_.at(option.name),
                                          option.name, option.text));
}

Variables CallNames::values_in(const Call& call) const {
  const bool is_tensor_function = std::ranges::count(tensor_function_names, call.function()) > 0 && call.has("modes");
  const auto tensors = is_tensor_function ? std::optional<TensorCall>(call) : std::nullopt;
  const auto follows_flag = [&](const auto& comparison) {
    const char* option = comparison.second.c_str();
    return call.has(option) && call.argument(option).kind == KSWEEP_OPTION_CHOICE;
  };
  Variables values;
  for (const auto& [name, place] : places_) {
    if (call.has(name.c_str())) {
      if (const auto value = value_of_option(call.argument(name.c_str()))) values[name] = *value;
      continue;
    }
    if (name == "workspace" || find_operand(call, name) != nullptr) continue;
    const ShapeName parts(name);
    const ksweep_operand* owner = find_operand(call, parts.owner);
    auto value = owner != nullptr ? shape_of(*owner, parts) : tensors ? shape_of(*tensors, parts) : std::nullopt;
    const auto [first, last] = comparisons_.equal_range(name);
    if (!value && (std::any_of(first, last, follows_flag))) value = number_of_word(name);
    // A function without flags has no words, and there "n" is more likely a slip.
    if (!value && numbered_words().contains(name) && (name.size() > 1 || call.has("order")))
      value = number_of_word(name);
    if (!value) refuse_name(name, call);
    values[name] = *value;
  }
  return values;
}

void CallNames::refuse_name(const std::string& name, const Call& call) const {
  throw Error(KSWEEP_INVALID, fmt::format("{}: unknown name '{}' ({} has: {})", places_.at(name), name, call.function(),
                                          names_in(call)));
}

}  // namespace ksweep::plugin

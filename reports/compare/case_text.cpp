#include "reports/compare/case_text.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <unordered_map>

#include "base/text.hpp"
#include "base/usage_error.hpp"
#include "function/catalogue.hpp"
#include "function/problem.hpp"

namespace ksweep {
namespace {

const Function* find_function(std::string_view name) {
  static const auto by_name = [] {
    std::unordered_map<std::string_view, const Function*> functions;
    for (const auto& function : catalogue_outlines()) functions[function.space.function] = &function;
    return functions;
  }();
  const auto found = by_name.find(name);
  return found == by_name.end() ? nullptr : found->second->complete ? standard_function(name) : found->second;
}

// Valid until the next call. Null if the function or a value is unknown, as in a later version's results.
const Problem* resolve(std::string_view name, std::string_view text) {
  thread_local Problem problem;
  const Function* function = find_function(name);
  if (function == nullptr) return nullptr;
  Case subject{&function->space};
  try {
    for (const auto& [option, value] : options_in_text(text)) {
      if (const auto index = function->space.find(option))
        subject.set(*index, parse_value(function->space.options[*index], value));
    }
    if (subject.settings.empty() && yields_its_name(*function) && !options_in_text(text).empty()) return nullptr;
    problem.resolve(*function, subject);
  } catch (const UsageError&) {
    return nullptr;
  }
  return &problem;
}

std::vector<int64_t> dimensions_of(const Problem& problem) {
  std::vector<int64_t> dimensions;
  for (size_t i = 0; i < problem.arguments().size(); ++i) {
    const Role role = problem.function().space.options[i].role;
    if (role != Role::size && role != Role::derived_size) continue;
    const Value& value = problem.arguments()[i];
    if (const auto* one = std::get_if<int64_t>(&value)) dimensions.push_back(*one);
    if (const auto* list = std::get_if<IntegerList>(&value))
      dimensions.insert(dimensions.end(), list->items().begin(), list->items().end());
  }
  return dimensions;
}

// For a function that is not loaded. A plugin's own options have no roles, so there the sizes are taken to be the
// integers that are named like --M, --n, --size or --length.
std::vector<int64_t> dimensions_in_text(std::string_view function, std::string_view text, const SizeOptions& sizes) {
  const auto known = sizes.find(function);
  CountsByName values = known != sizes.end() ? known->second : CountsByName{};
  for (const auto& [name, value] : options_in_text(text)) {
    const bool is_size =
        known != sizes.end() ? values.contains(name) : name.size() == 1 || name == "size" || name == "length";
    uint64_t number = 0;
    const char* end = value.data() + value.size();
    if (is_size && std::from_chars(value.data(), end, number).ptr == end) values[name] = number;
  }
  std::vector<int64_t> dimensions;
  for (const auto& [name, value] : values) dimensions.push_back(static_cast<int64_t>(value));
  return dimensions;
}

}  // namespace

std::vector<NamedValue> options_in_text(std::string_view text) {
  auto words = shell_words(text);
  std::vector<NamedValue> options;
  options.reserve(words.size() / 2);
  for (size_t i = 0; i + 1 < words.size(); i += 2) {
    if (words[i] != "--function") options.push_back({std::move(words[i].erase(0, 2)), std::move(words[i + 1])});
  }
  return options;
}

std::vector<NamedValue> options_left_unset(std::string_view function, std::string_view text) {
  const Problem* problem = is_in_catalogue(function) ? resolve(function, text) : nullptr;
  if (problem == nullptr) return {};
  const auto set = options_in_text(text);
  std::vector<NamedValue> unset;
  for (size_t i = 0; i < problem->arguments().size(); ++i) {
    const auto& name = problem->function().space.options[i].name;
    if (has_value(problem->arguments()[i]) && std::ranges::count(set, name, &NamedValue::name) == 0)
      unset.push_back({name, to_text(problem->arguments()[i])});
  }
  return unset;
}

// A name such as "softmax" may be a plugin's own function, which the results do not tell.
bool is_in_catalogue(std::string_view function) {
  const Function* found = find_function(function);
  return found != nullptr && !yields_its_name(*found);
}

std::optional<uint64_t> problem_key_of(std::string_view function, std::string_view text) {
  const Problem* problem = is_in_catalogue(function) ? resolve(function, text) : nullptr;
  return problem == nullptr ? std::nullopt : std::optional(problem->key());
}

uint64_t spelling_key_of(std::string_view function, std::string_view text) {
  auto options = options_in_text(text);
  std::ranges::stable_sort(options, {}, &NamedValue::name);
  std::string joined(function);
  for (const auto& [name, value] : options) joined += '\0' + name + '\0' + value;
  return hash_of(std::as_bytes(std::span(joined)), 0);
}

CaseScale scale_of(std::string_view function, std::string_view text, const SizeOptions& sizes) {
  const Problem* problem = resolve(function, text);
  const auto dimensions = problem != nullptr ? dimensions_of(*problem) : dimensions_in_text(function, text, sizes);
  double logarithms = 0;
  for (const int64_t dimension : dimensions) logarithms += std::log(std::max(0.0, static_cast<double>(dimension)));
  return {dimensions.empty() ? 0 : std::exp(logarithms / static_cast<double>(dimensions.size())),
          problem != nullptr ? problem->operations() : 0};
}

SizeOptions sizes_of_added_functions() {
  SizeOptions sizes;
  for (const auto& function : catalogue_outlines()) {
    if (function.family_path.empty()) continue;
    auto& own = sizes[function.space.function];
    for (const auto& option : function.space.options) {
      const auto* usual = std::get_if<int64_t>(&option.default_value);
      if (option.role == Role::size && usual != nullptr && *usual >= 0) own[option.name] = *usual;
    }
  }
  return sizes;
}

}  // namespace ksweep

#include "tools/rocblas/arguments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/text.hpp"
#include "base/usage_error.hpp"

namespace ksweep::rocblas {
namespace {

// A negative number is not a flag, and neither is -nan or -inf.
bool is_bench_flag(const std::string& word) {
  return word.starts_with("--") ||
         (word.size() == 2 && word[0] == '-' && std::isalpha(static_cast<unsigned char>(word[1])) != 0);
}

// rocBLAS's own logs differ in case, in dashes and in some names.
std::string usual_name(std::string_view name) {
  static const std::map<std::string, std::string> synonyms{
      {"function", "f"},        {"precision", "r"},       {"sizem", "m"},           {"sizen", "n"},     {"sizek", "k"},
      {"batch", "batch_count"}, {"transposea", "transa"}, {"transposeb", "transb"}, {"trans", "transa"}};
  const auto lower = lower_case(name.substr(std::min(name.size(), name.find_first_not_of('-'))));
  return synonyms.contains(lower) ? synonyms.at(lower) : lower;
}

}  // namespace

Arguments::Arguments(const std::vector<std::string>& words) {
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    // The log of a batch of iamax has no dashes before stride_x.
    if (!is_bench_flag(word) && word != "stride_x")
      throw UsageError(fmt::format("'{:.40}' stands where an option should", word));
    const size_t equals = word.find('=');
    const bool has_value = i + 1 < words.size() && !is_bench_flag(words[i + 1]);
    set(word.substr(0, equals), {equals != std::string::npos ? word.substr(equals + 1) : has_value ? words[++i] : ""});
  }
}

void Arguments::set(std::string_view name, std::vector<std::string> values) {
  values_[usual_name(name)] = std::move(values);
}

void Arguments::set_default(std::string_view name, const std::string& value) {
  values_.try_emplace(std::string(name), std::vector{value});
}

void Arguments::erase(std::string_view name) { values_.erase(std::string(name)); }

std::string_view Arguments::get(std::string_view name, std::string_view otherwise) const {
  const auto found = values_.find(name);
  if (found == values_.end()) return otherwise;
  if (found->second.size() != 1) throw UsageError(fmt::format("{} must have one value", name));
  return found->second[0];
}

std::vector<std::string> Arguments::get_all(std::string_view name, std::string_view otherwise) const {
  if (!has(name)) return std::vector(otherwise.empty() ? 0 : 1, std::string(otherwise));
  const auto& values = values_.find(name)->second;
  if (values.empty() || values[0].empty())
    throw UsageError(fmt::format("{}{} needs a value", name.size() == 1 ? "-" : "--", name));
  return values;
}

int64_t Arguments::integer(std::string_view name, std::string_view otherwise) const {
  const auto text = get(name, otherwise);
  try {
    return parse_integer(text);
  } catch (const UsageError& error) {
    throw UsageError(name, error.what());
  }
}

void Arguments::allow(std::string_view names) const {
  const auto known = split(names, ' ');
  for (const auto& entry : values_) {
    if (std::ranges::count(known, entry.first) == 0)
      throw UsageError("it has the " + unknown_name("option", entry.first, {known.begin(), known.end()}));
  }
}

}  // namespace ksweep::rocblas

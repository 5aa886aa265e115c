#include "tools/geniepim/configuration.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/usage_error.hpp"

namespace ksweep::geniepim {
namespace {

bool is_second_word(Spelling spelling, std::string_view text) {
  switch (spelling) {
    case Spelling::flag:
      if (same_letters(text, "true") || text == "1") return true;
      if (same_letters(text, "false") || text == "0") return false;
      throw UsageError(fmt::format("'{}' is not True, False, 1 or 0", text));
    case Spelling::digit:
      if (text == "0" || text == "1") return text == "1";
      throw UsageError(fmt::format("'{}' is unsupported; it must be 0 or 1", text));
    default:
      if (text == "OPTIM" || text == "REAL") return text == "REAL";
      throw UsageError(fmt::format("'{}' is not REAL or OPTIM", text));
  }
}

Value parse_field(const Key& key, const Option& option, std::string_view text) {
  if (text.empty()) throw UsageError("a value is empty");
  if (option.kind == Kind::choice) return option.choices.at(is_second_word(key.spelling, text) ? 1 : 0);
  if (option.kind != Kind::integer) return parse_value(option, text);
  Value value = parse_whole_number(text);
  if (option.accepted.contains(value)) return value;
  throw UsageError(
      fmt::format("{} is unsupported; it must be at least {}", text, split(option.accepted.text(), ':').front()));
}

Axis parse_list(const Key& key, const std::vector<std::string>& texts, const OptionSpace& space) {
  const auto names = split(key.options, '/');
  std::vector<size_t> options;
  for (const auto name : names) {
    if (name != unused_field) options.push_back(option_named(space, name));
  }
  if (texts.empty()) throw UsageError("it has no value");
  std::vector<Value> values;
  for (const auto& text : texts) {
    if (text.find(',') != std::string::npos) {
      throw UsageError(fmt::format(
          "the quoted '{}' may be a list or have a decimal comma; remove the quotes, or use a point", text));
    }
    const auto fields = split(text, '/');
    if (fields.size() != names.size())
      throw UsageError(fmt::format("'{}' does not have the form {}", text, key.options));
    for (size_t i = names.size() - options.size(), column = 0; i < fields.size(); ++i)
      values.push_back(parse_field(key, space.options[options[column++]], fields[i]));
  }
  return {std::move(options), std::move(values)};
}

std::string without_comment(std::string_view line) {
  const size_t start = line.find('#');
  std::string text(trim(line.substr(0, start)));
  if (start == std::string_view::npos) return text;
  for (const auto* error : {"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"}) {
    if (line.substr(start).starts_with(error))
      throw UsageError(fmt::format("{} is a spreadsheet's error, where a value should be", error));
  }
  return std::ranges::count(text, '"') % 2 == 1 ? text + '"' : text;  // a quoted cell may enclose the comment
}

// The key, then its values; nothing for a blank line or a comment. A spreadsheet sees "KEY=1,2" as the cells "KEY=1"
// and "2", or as one cell, and may quote and pad them.
std::vector<std::string> words_of(std::string_view line) {
  std::string text = without_comment(line);
  if (text.find_first_not_of("\",; \t") == std::string::npos) return {};
  if (const auto cells = cells_of(text, separator_of(text)); cells.size() == 1) {
    text = cells[0];
  } else if (text.starts_with('"')) {
    text.erase(text.find('"', 1), 1).erase(0, 1);
  }
  const size_t equals = text.find('=');
  if (equals == std::string::npos) throw UsageError(fmt::format("expected KEY=VALUE, but found '{:.80}'", text));
  const auto values = trim(std::string_view(text).substr(equals + 1));
  const bool has_commas = values.find(',') != std::string_view::npos;
  if (has_commas && values.find(';') != std::string_view::npos)
    throw UsageError("there are both commas and semicolons; separate values by commas, and use a decimal point");
  auto words = cells_of(values, has_commas ? ',' : separator_of(values));
  words.emplace(words.begin(), trim(std::string_view(text).substr(0, equals)));
  return words;
}

}  // namespace

size_t option_named(const OptionSpace& space, std::string_view name) {
  const auto option = space.find(name);
  if (!option) throw UsageError(fmt::format("the backend's {} has no option {}", space.function, name));
  return *option;
}

std::vector<KeyList> read_configuration(const std::string& path, const OptionSpace& space, const Warn& warn) {
  std::vector<std::string> missing;
  for (const auto& key : keys()) missing.emplace_back(key.name);
  const auto known = missing;
  std::vector<KeyList> lists;
  each_line(path, [&](std::string_view line, size_t number) {
    auto words = words_of(line);
    if (words.empty()) return;
    const std::string name = words.front();
    words.erase(words.begin());
    const auto place = fmt::format("{}:{}", path, number);
    const auto key = std::ranges::find(keys(), name, &Key::name);
    if (key == keys().end()) return warn(fmt::format("{}: ignoring the {}", place, unknown_name("key", name, known)));
    if (const auto first = std::ranges::find(lists, &*key, &KeyList::key); first != lists.end())
      throw UsageError(name, "it was already given at " + first->place);
    try {
      lists.push_back({&*key, place, words, parse_list(*key, words, space)});
    } catch (const UsageError& error) {
      throw UsageError(name, error.what());
    }
    std::erase(missing, name);
  });
  if (!missing.empty()) {
    constexpr size_t most_named = 5;
    if (const size_t count = missing.size(); count > most_named) {
      missing.resize(most_named);
      missing.back() = fmt::format("{} more keys", count - most_named + 1);
    }
    throw UsageError(path, fmt::format("it lacks {}; keys have no defaults", prose_list(missing, "and")));
  }
  std::ranges::sort(lists, {}, &KeyList::key);
  return lists;
}

}  // namespace ksweep::geniepim

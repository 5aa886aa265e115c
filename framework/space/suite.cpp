#include "space/suite.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/text.hpp"
#include "base/usage_error.hpp"

namespace ksweep {
namespace {

bool names_functions(std::string_view name) {
  return name == "f" || same_letters(name, "function") || same_letters(name, "functions");
}

void add_value(WalkText& walk, const std::string& name, const std::string& value, const std::string& place) {
  if (names_functions(name)) {
    for (const auto function : split(value, ',')) walk.functions.push_back({std::string(function), place});
    return;
  }
  auto axis = std::ranges::find(walk.axes, name, [](const AxisText& known) { return known.options[0].text; });
  if (axis == walk.axes.end()) axis = walk.axes.insert(axis, {{{name, place}}, {}});
  axis->values.push_back({value, place});
}

// The name in "--name", "--name=value" or "-M"; empty if the word is not an option.
std::string option_name(const std::string& word) {
  if (word.starts_with("--")) return word.substr(2, word.find('=') - 2);
  const bool is_short = word.size() > 1 && word[0] == '-' && std::isalpha(static_cast<unsigned char>(word[1])) != 0;
  return is_short ? word.substr(1, word.find('=') - 1) : "";
}

}  // namespace

WalkText parse_case_words(const std::vector<std::string>& words, const std::string& place,
                          std::vector<std::string>* others) {
  WalkText walk;
  for (size_t i = 0; i < words.size(); ++i) {
    if (walk.axes.size() > max_options)
      throw UsageError(place, fmt::format("there are more than {} options, the limit", with_commas(max_options)));
    const auto& word = words[i];
    const auto name = option_name(word);
    if (name.empty()) {
      if (others == nullptr) throw UsageError(place, fmt::format("expected an option, but found '{:.80}'", word));
      others->push_back(word);
    } else if (const size_t equals = word.find('='); equals != std::string::npos) {
      add_value(walk, name, word.substr(equals + 1), place);
    } else if (i + 1 < words.size() && !words[i + 1].starts_with("--")) {
      add_value(walk, name, words[++i], place);
    } else if (names_functions(name)) {
      throw UsageError(place, "--function needs a value");
    } else {
      // Reported when the walk is bound, where a misspelt name can be told from a forgotten value.
      walk.axes.push_back({{{name, place}}, {}});
    }
  }
  return walk;
}

}  // namespace ksweep

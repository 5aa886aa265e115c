// Completes a command line for bash. Where this prints nothing, bash completes files' names.
#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <set>
#include <sstream>

#include "backend/offered_functions.hpp"
#include "backend/plugin_search.hpp"
#include "base/installation.hpp"
#include "base/text.hpp"
#include "base/word_list.hpp"
#include "cli/command.hpp"
#include "cli/selection.hpp"

namespace ksweep {
namespace {

using Words = std::set<std::string>;

// The words before the cursor, and the one that is being typed.
struct TypedLine {
  std::vector<std::string> earlier;
  std::string word;

  explicit TypedLine(std::string_view text) {
    for (const auto part : split(text, ' ')) {
      const size_t equals = part.starts_with("--") ? part.find('=') : std::string_view::npos;
      if (equals != std::string_view::npos) earlier.emplace_back(part.substr(0, equals));
      auto& added = earlier.emplace_back(part.substr(equals + 1));
      std::erase_if(added, [](char letter) { return letter == '\'' || letter == '"'; });
    }
    word = earlier.back();
    earlier.pop_back();
    std::erase(earlier, "");
  }

  // `flags` is a list such as "-b --backend".
  std::vector<std::string> values_of(std::string_view flags) const {
    std::vector<std::string> values;
    for (size_t i = 1; i < earlier.size(); ++i) {
      if (is_listed(flags, earlier[i - 1])) values.push_back(earlier[i]);
    }
    return values;
  }
};

void add_configs(const std::string& folder, Words& words) {
  std::error_code absent;
  for (const auto& entry :
       std::filesystem::directory_iterator(installation_root() / "share/ksweep/configs" / folder, absent)) {
    if (entry.path().extension() == ".toml") words.insert(entry.path().stem());
  }
}

// Each item, after those of a list that the word already has.
Words as_next_in_list(const Words& items, const std::string& word, const char* separators = ",") {
  const auto typed = word.substr(0, word.find_last_of(separators) + 1);
  Words words;
  for (const auto& item : items) words.insert(typed + item);
  return words;
}

bool takes_backend(const Flag& flag) { return flag.value_name.starts_with("NAME[:"); }

// A backend's name, or after the colon the key of a setting.
Words backend_words(const std::string& word) {
  Words words;
  const size_t colon = word.find(':');
  if (colon == std::string::npos) {
    for (const auto& [name, builds] : installed_plugins()) words.insert(name);
    return words;
  }
  words = {"label=", "env."};
  const Backend backend(backends_named({word.substr(0, colon)})[0]);
  for (const auto& setting : backend.info().settings) words.insert(setting.key + "=");
  return as_next_in_list(words, word, ":,");
}

Words flag_values(const Flag& flag, const std::string& word) {
  if (takes_backend(flag)) return backend_words(word);
  Words words;
  if (flag.names == "--baseline") {
    add_configs("baselines", words);
  } else if (flag.value_name.find('|') != std::string::npos) {
    for (const auto choice : split(flag.value_name, '|')) {
      if (choice == lower_case(choice)) words.emplace(choice);
    }
  }
  return words;
}

// What the backends on the line offer, or else ksweep's own functions.
class FunctionsOnLine {
 public:
  FunctionsOnLine(const TypedLine& line, const CommandHelp& help) {
    auto backends = line.values_of("-b --backend");
    const bool starts_with_backend =
        !help.flags.empty() && takes_backend(help.flags[0]) && help.flags[0].names[0] != '-';
    if (starts_with_backend && line.earlier.size() > 2 && line.earlier[2][0] != '-')
      backends.push_back(line.earlier[2]);
    if (!backends.empty() || std::getenv("KSWEEP_BACKEND") != nullptr)
      opened_ = open_backends(backends, line.values_of("--family"));
  }

  Words names() const {
    Words words;
    for (const auto* offering : offerings()) {
      for (auto& name : offering->names().all_names()) {
        if (!spaces_named(*offering, name).empty()) words.insert(std::move(name));
      }
    }
    return words;
  }

  // Of the functions in these lists, or else of all.
  std::vector<const Option*> options(const std::vector<std::string>& lists) const {
    Words named;
    for (const auto& list : lists) {
      for (const auto name : split(list, ',')) named.emplace(name);
    }
    std::set<const OptionSpace*> spaces;
    for (const auto& name : named.empty() ? names() : named) {
      for (const auto* offering : offerings()) spaces.merge(spaces_named(*offering, name));
    }
    std::vector<const Option*> all;
    for (const auto* space : spaces) {
      for (const auto& option : space->options) {
        if (!option.is_derived()) all.push_back(&option);
      }
    }
    return all;
  }

 private:
  std::vector<const OfferedFunctions*> offerings() const {
    std::vector<const OfferedFunctions*> all;
    for (const auto& assignment : opened_) all.push_back(&assignment.backend->offering());
    if (all.empty()) all.push_back(&standard_);
    return all;
  }

  std::set<const OptionSpace*> spaces_named(const OfferedFunctions& offering, const std::string& name) const {
    std::set<const OptionSpace*> spaces;
    for (const auto* space : offering.names().find(name)) {
      if (opened_.empty() || offering.entry_of(*space).place_in_plugin) spaces.insert(space);
    }
    return spaces;
  }

  OfferedFunctions standard_;
  std::vector<Assignment> opened_;
};

Words flag_names(const CommandHelp& help) {
  Words words;
  for (auto& name : names_of(help.flags)) words.insert(std::move(name));
  std::istringstream own_text(help.own_text);
  for (std::string name; own_text >> name;) {
    if (name.starts_with("--")) words.insert(name.substr(0, name.find_first_of(",.;:=)")));
  }
  if (help.takes_cases) words.insert("--function");
  return words;
}

Words candidates(const Command& command, const TypedLine& line) {
  const CommandHelp help = help_of(command);
  const std::string& previous = line.earlier.back();
  const bool is_flag = line.word.starts_with('-');
  if (previous == "--function") return as_next_in_list(FunctionsOnLine(line, help).names(), line.word);
  for (const Flag& flag : help.flags) {
    if (std::ranges::count(split(flag.names, ','), previous) > 0 && !flag.value_name.empty())
      return flag_values(flag, line.word);
  }
  if (!help.takes_cases) {
    if (is_flag) return flag_names(help);
    if (line.earlier.size() == 2 && !help.flags.empty() && help.flags[0].names[0] != '-')
      return flag_values(help.flags[0], line.word);
    return command.name == "list" ? FunctionsOnLine(line, help).names() : Words{};
  }

  const FunctionsOnLine functions(line, help);
  Words words = is_flag ? flag_names(help) : Words{};
  bool is_value = false;
  for (const auto* option : functions.options(line.values_of("--function"))) {
    if (is_flag) {
      words.insert("--" + option->name);
    } else if (previous == "--" + option->name) {
      is_value = true;
      for (const auto& choice : option->choices) words.insert(to_text(choice));
    }
  }
  if (!is_flag && !is_value && is_listed("run cases", command.name)) add_configs("", words);
  return is_value ? as_next_in_list(words, line.word) : words;
}

// Bash gives the program's name, its own idea of the word, and the word before that.
ExitStatus complete_command(const Invocation& invocation) {
  const char* typed = std::getenv("COMP_LINE");
  if (typed == nullptr || invocation.arguments.size() != 4) return ExitStatus::error;
  size_t cursor = std::string_view::npos;
  if (const char* point = std::getenv("COMP_POINT")) std::from_chars(point, point + std::strlen(point), cursor);
  const TypedLine line(std::string_view(typed).substr(0, cursor));

  Words words;
  try {
    for (const auto* command : Command::all()) {
      if (!command->is_listed()) continue;
      if (line.earlier.size() < 2 || line.earlier[1] == "help") {
        words.insert({std::string(command->name), "--help", "--version"});
      } else if (line.earlier[1] == command->name) {
        words = candidates(*command, line);
      }
    }
  } catch (const std::exception&) {
    return ExitStatus::ok;  // a backend that does not open: its complaint would spoil the user's line
  }
  // Bash replaces only what follows the last ':' or '='.
  const std::string& replaced = invocation.arguments[2];
  const size_t kept = line.word.size() - (replaced != ":" && line.word.ends_with(replaced) ? replaced.size() : 0);
  for (const auto& candidate : words) {
    if (candidate.starts_with(line.word) && candidate.size() > kept) std::cout << candidate.substr(kept) << '\n';
  }
  return ExitStatus::ok;
}

const Command complete_entry(901, "complete", "", complete_command);

}  // namespace
}  // namespace ksweep

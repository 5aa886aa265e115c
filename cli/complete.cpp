// Completes a command line for bash's `complete -C`. Where this prints nothing, bash completes files' names.
#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <set>
#include <sstream>

#include "backend/offered_functions.hpp"
#include "backend/plugin_search.hpp"
#include "base/installation.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "function/catalogue.hpp"

namespace ksweep {
namespace {

using Words = std::set<std::string>;

void add_configs(const std::string& folder, Words& words) {
  std::error_code absent;
  for (const auto& entry :
       std::filesystem::directory_iterator(installation_root() / "share/ksweep/configs" / folder, absent)) {
    if (entry.path().extension() == ".toml") words.insert(entry.path().stem());
  }
}

Words values_of(const Flag& flag) {
  Words words;
  if (flag.value_name.starts_with("NAME[:")) {
    for (const auto& [name, builds] : installed_plugins()) words.insert(name);
  } else if (flag.names == "--baseline") {
    add_configs("baselines", words);
  } else if (flag.value_name.find('|') != std::string::npos) {
    for (const auto word : split(flag.value_name, '|')) {
      if (word == lower_case(word)) words.emplace(word);
    }
  }
  return words;
}

// The options of the function that the line names, or else of all.
std::vector<const Option*> options_on(const std::vector<std::string_view>& line, const OfferedFunctions& standard) {
  const auto flag = std::ranges::find(line, "--function");
  auto spaces = line.end() - flag > 1 ? standard.names().find(std::string(flag[1])) : std::vector<const OptionSpace*>{};
  if (spaces.empty()) {
    for (const auto& function : catalogue()) spaces.push_back(&function.space);
  }
  std::vector<const Option*> options;
  for (const auto* space : spaces) {
    for (const auto& option : space->options) options.push_back(&option);
  }
  return options;
}

Words candidates(const Command& command, const std::vector<std::string_view>& line, const std::string& previous,
                 const std::string& word) {
  const CommandHelp help = help_of(command);
  const OfferedFunctions standard;
  if (previous == "--function") {
    const auto names = standard.names().all_names();
    return {names.begin(), names.end()};
  }
  for (const Flag& flag : help.flags) {
    if (std::ranges::count(split(flag.names, ','), previous) > 0 && !flag.value_name.empty()) return values_of(flag);
  }
  const auto options = help.takes_cases ? options_on(line, standard) : std::vector<const Option*>{};
  Words words;
  if (word.starts_with('-')) {
    for (auto& name : names_of(help.flags)) words.insert(std::move(name));
    std::istringstream own_text(help.own_text);
    for (std::string name; own_text >> name;) {
      if (name.starts_with("--")) words.insert(name.substr(0, name.find_first_of(",.;:=)")));
    }
    if (help.takes_cases) words.insert("--function");
    for (const auto* option : options) words.insert("--" + option->name);
    return words;
  }
  bool is_value = false;
  for (const auto* option : options) {
    if (previous != "--" + option->name) continue;
    is_value = true;
    for (const auto& choice : option->choices) words.insert(to_text(choice));
  }
  if (!is_value && (command.name == "run" || command.name == "cases")) add_configs("", words);
  const bool is_first = previous == command.name && !help.flags.empty() && !help.flags[0].names.starts_with('-');
  return is_first ? values_of(help.flags[0]) : words;
}

// Bash gives the program's name, the word and the word before it.
ExitStatus complete_command(const Invocation& invocation) {
  const char* typed = std::getenv("COMP_LINE");
  if (typed == nullptr || invocation.arguments.size() != 4) return ExitStatus::error;
  const std::string& word = invocation.arguments[2];
  const std::string& previous = invocation.arguments[3];
  auto line = split(typed, ' ');
  std::erase(line, "");

  Words words;
  for (const auto* command : Command::all()) {
    if (!command->is_listed()) continue;
    if (previous == invocation.arguments[1]) {
      words.insert({std::string(command->name), "--help", "--version"});
    } else if (line.size() > 1 && line[1] == command->name) {
      words = candidates(*command, line, previous, word);
    }
  }
  for (const auto& candidate : words) {
    if (candidate.starts_with(word)) std::cout << candidate << '\n';
  }
  return ExitStatus::ok;
}

const Command complete_entry(901, "complete", "", complete_command);

}  // namespace
}  // namespace ksweep

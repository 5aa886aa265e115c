// Commands describe their flags as data, so that only parser.cpp includes CLI11.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "results/status.hpp"

namespace ksweep {

struct Flag {
  std::string names;  // "-b,--backend"; without dashes, a positional argument
  std::string value_name;
  std::string help;
  // A vector makes the flag repeatable.
  std::variant<bool*, std::string*, std::vector<std::string>*, std::optional<int64_t>*, std::optional<double>*> target;
  std::string group{};  // its heading in the help; without one, "Arguments" or "Options"
};

// Appends flags under one heading. The help lists the groups in the order in which they first appear.
void add_group(std::vector<Flag>& flags, const std::string& heading, std::vector<Flag> members);

// What the user typed.
struct Invocation {
  std::string program;
  std::vector<std::string> arguments;  // the command's name first

  // Sets the flags' targets. With `takes_cases`, returns the words that no flag took, in order; otherwise they are an
  // error. Throws UsageError, or HelpShown.
  std::vector<std::string> parse(std::string_view description, const std::vector<Flag>& flags,
                                 bool takes_cases = false) const;
};

struct HelpShown {};

// The long names, for suggestions.
std::vector<std::string> names_of(const std::vector<Flag>& flags);

// Each command's file defines one of these, which adds the command to the program.
class Command {
 public:
  using Run = ExitStatus (*)(const Invocation&);
  // Commands are listed by rank. One with no summary is not listed. Each line of the examples is a command, or a
  // comment that starts with '#'.
  Command(int listed_rank, std::string_view command_name, std::string_view one_line, Run function,
          std::string_view example_lines = "") noexcept;
  static std::vector<const Command*> all();
  bool is_listed() const { return !summary.empty(); }

  int rank;
  std::string_view name;
  std::string_view summary;
  Run run;
  std::string_view examples;
};

// What a command gives Invocation::parse. The flags' targets are gone.
struct CommandHelp {
  std::string description;
  std::vector<Flag> flags;
  bool takes_cases = false;
  std::string own_text{};  // in place of the rest, what a command with a parser of its own prints
};
// Runs the command with --help, as far as that call.
CommandHelp help_of(const Command& command);

}  // namespace ksweep

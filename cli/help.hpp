// What --help prints, and the parts of it that the man page shares.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cli/command.hpp"
#include "reports/terminal.hpp"

namespace ksweep {

// The list of commands.
void print_usage(Terminal::Stream stream);
void print_help(std::string_view command, const CommandHelp& help);

// "ksweep report RESULTS... [OPTIONS]"
std::string synopsis_of(std::string_view command, const CommandHelp& help);
// "-b, --backend"
std::string spellings_of(const Flag& flag);

struct FlagGroup {
  std::string heading;
  std::vector<const Flag*> flags;
};
std::vector<FlagGroup> grouped_flags(const CommandHelp& help);

}  // namespace ksweep

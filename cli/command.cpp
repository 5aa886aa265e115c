#include "cli/command.hpp"

#include <algorithm>

namespace ksweep {
namespace {

std::vector<const Command*>& registered() {
  static std::vector<const Command*> commands;
  return commands;
}

}  // namespace

void add_group(std::vector<Flag>& flags, const std::string& heading, std::vector<Flag> members) {
  for (Flag& flag : members) {
    flag.group = heading;
    flags.push_back(std::move(flag));
  }
}

Command::Command(int listed_rank, std::string_view command_name, std::string_view one_line, Run function,
                 std::string_view example_lines) noexcept
    : rank(listed_rank), name(command_name), summary(one_line), run(function), examples(example_lines) {
  registered().push_back(this);
}

std::vector<const Command*> Command::all() {
  auto commands = registered();
  std::ranges::sort(commands, {}, &Command::rank);
  return commands;
}

}  // namespace ksweep

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <iostream>

#include "base/usage_error.hpp"
#include "cli/command.hpp"
#include "cli/help.hpp"
#include "worker/serve.hpp"

namespace ksweep {
namespace {

ExitStatus dispatch(Invocation invocation) {
  // A link that is named after one of the replaced tools, such as make-ktest, runs that command.
  const auto called = std::filesystem::path(invocation.program).filename().string();
  if (std::ranges::count(Command::all(), called, &Command::name) > 0)
    invocation.arguments.insert(invocation.arguments.begin(), called);
  if (invocation.arguments.empty()) {
    print_usage(Terminal::Stream::error);
    return ExitStatus::error;
  }
  if (invocation.arguments.size() == 2 && invocation.arguments[0] == "help")
    invocation.arguments = {invocation.arguments[1], "--help"};
  const auto& name = invocation.arguments[0];
  if (name == worker_command) serve();
  if (name == "--version") {
    std::cout << "ksweep " KSWEEP_VERSION "\n";
    return ExitStatus::ok;
  }
  if (name == "--help" || name == "-h" || name == "help") {
    print_usage(Terminal::Stream::output);
    return ExitStatus::ok;
  }
  std::vector<std::string> names;
  for (const auto* command : Command::all()) {
    if (command->name == name) return command->run(invocation);
    if (command->is_listed()) names.emplace_back(command->name);
  }
  throw UsageError(unknown_name("command", name, names));
}

// Makes a write beyond `ulimit -f` fail like one to a full disk, and lets the program wait for its children.
void set_up_signals() {
  std::signal(SIGXFSZ, [](int) {});  // not SIG_IGN, which a recorded program would inherit
  std::signal(SIGCHLD, SIG_DFL);
}

}  // namespace

}  // namespace ksweep

int main(int argc, char** argv) {
  using ksweep::ExitStatus;
  ksweep::set_up_signals();
  try {
    const ExitStatus status = ksweep::dispatch({argv[0], {argv + 1, argv + argc}});
    if (!std::cout.flush()) throw std::runtime_error("cannot write to standard output");
    return static_cast<int>(status);
  } catch (const ksweep::HelpShown&) {
    return static_cast<int>(ExitStatus::ok);
  } catch (const std::exception& error) {
    ksweep::print_error(error.what());
    return static_cast<int>(ExitStatus::error);
  }
}

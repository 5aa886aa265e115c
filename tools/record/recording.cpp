#include "tools/record/recording.hpp"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <span>

#include "base/file_descriptor.hpp"
#include "base/installation.hpp"
#include "base/interruption.hpp"
#include "base/usage_error.hpp"
#include "protocol/shared_memory.hpp"
#include "tools/record/call_table.hpp"

namespace ksweep {
namespace {

using recording::CallTable;

void put_recorder_in_environment(int table) {
  const auto recorder = installation_root() / "lib/ksweep/preload/recorder.so";
  if (!exists(recorder)) throw UsageError(fmt::format("this installation lacks {}", recorder.string()));
  if (std::getenv(recording::table_variable) != nullptr) throw UsageError("ksweep is itself being recorded");
  const char* others = std::getenv("LD_AUDIT");
  setenv("LD_AUDIT", (recorder.string() + (others != nullptr ? std::string(":") + others : "")).c_str(), 1);
  setenv(recording::table_variable, fmt::to_string(table).c_str(), 1);
}

// The program is not a Child, which is cut off from the terminal, loses its other descriptors, ignores Ctrl-C, and is
// killed with all that it has started. This one must run as it would from the shell.
//
// ksweep outlives a program that is stopped, to write what it has. A terminal's signals reach the program by
// themselves; the others are passed on. A program that ignores SIGTERM is left running.
int run_to_its_end(std::vector<std::string> command) {
  sigset_t awaited;
  sigset_t usual;
  sigemptyset(&awaited);
  for (const int number : {SIGCHLD, SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGALRM}) sigaddset(&awaited, number);
  sigprocmask(SIG_BLOCK, &awaited, &usual);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &usual);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  std::vector<char*> arguments(command.size() + 1);
  std::ranges::transform(command, arguments.begin(), [](std::string& word) { return word.data(); });
  pid_t program = 0;
  const int error = posix_spawnp(&program, arguments[0], nullptr, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) throw UsageError(fmt::format("cannot start {}: {}", command[0], std::strerror(error)));

  int status = 0;
  bool is_ending = false;
  constexpr int signal_base = 128;
  while (checked(waitpid(program, &status, WNOHANG), "waitpid") == 0) {
    siginfo_t info{};
    const int number = sigwaitinfo(&awaited, &info);
    if (number == SIGALRM) return signal_base + SIGTERM;
    if (number == SIGTERM && !std::exchange(is_ending, true)) alarm(ending_seconds);
    if (number > 0 && number != SIGCHLD && info.si_code != SI_KERNEL) kill(program, number);
  }
  return WIFSIGNALED(status) ? signal_base + WTERMSIG(status) : WEXITSTATUS(status);
}

}  // namespace

Recording record_calls(std::vector<std::string> command) {
  const auto memory = SharedMemory::create(sizeof(CallTable));
  const auto& table = memory.as<const CallTable>();
  put_recorder_in_environment(memory.id());
  Recording recorded{run_to_its_end(std::move(command))};
  recorded.lost_calls = table.lost_calls;
  recorded.unwatched_libraries = table.unwatched_libraries;
  for (const auto& entry : std::span(table.entries).first(std::min<uint64_t>(table.used, CallTable::capacity))) {
    if (entry.count == 0) continue;
    std::string line(entry.line.data(), strnlen(entry.line.data(), entry.line.size()));
    recorded.calls.push_back({entry.seen, std::move(line), entry.count, entry.nanoseconds});
  }
  return recorded;
}

}  // namespace ksweep

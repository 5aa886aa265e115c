#include "base/child.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <thread>

#include "base/file_descriptor.hpp"

namespace ksweep {
namespace {

void keep_only(std::vector<int> files) {
  const auto count = static_cast<int>(files.size());
  for (int& file : files) file = fcntl(file, F_DUPFD, count);
  for (int i = 0; i < count; ++i) dup2(files[i], i);
  std::vector<int> open;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd"))
    open.push_back(std::stoi(entry.path().filename()));
  for (const int file : open) {
    if (file >= count) close(file);
  }
}

std::string signal_name(int number) {
  static const std::map<int, const char*> names{
      {SIGABRT, "ABRT"}, {SIGALRM, "ALRM"}, {SIGBUS, "BUS"},   {SIGFPE, "FPE"},   {SIGHUP, "HUP"},   {SIGILL, "ILL"},
      {SIGINT, "INT"},   {SIGKILL, "KILL"}, {SIGPIPE, "PIPE"}, {SIGQUIT, "QUIT"}, {SIGSEGV, "SEGV"}, {SIGSYS, "SYS"},
      {SIGTERM, "TERM"}, {SIGTRAP, "TRAP"}, {SIGUSR1, "USR1"}, {SIGUSR2, "USR2"}, {SIGXCPU, "XCPU"}, {SIGXFSZ, "XFSZ"}};
  return names.contains(number) ? fmt::format("SIG{}", names.at(number)) : fmt::format("signal {}", number);
}

pid_t fork_unbuffered() {
  std::fflush(nullptr);  // or a library's exit() would write the host's buffers again
  return checked(fork(), "cannot start a process");
}

}  // namespace

void leave_host(pid_t host, std::vector<int> files) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != host) _exit(1);
  setpgid(0, 0);  // Ctrl-C is for the host, and what a library starts can be killed with its worker
  // A batch system signals every process of a job, and `ulimit -f` may stop a print. Neither is a crash.
  for (const int number : {SIGINT, SIGTERM, SIGXFSZ}) std::signal(number, SIG_IGN);
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  keep_only(std::move(files));
}

Child::Child(const std::vector<int>& files, const std::map<std::string, std::string>& environment,
             const std::function<void()>& body)
    : pid_(getpid()) {
  const pid_t host = std::exchange(pid_, fork_unbuffered());
  if (pid_ != 0) return;
  try {
    leave_host(host, files);
    for (const auto& [name, value] : environment) setenv(name.c_str(), value.c_str(), 1);
    body();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
  }
  _exit(1);
}

bool Child::has_ended() const {
  siginfo_t info{};
  return !ending_.empty() || waitid(P_PID, pid_, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

bool Child::await_end(double seconds) const {
  using namespace std::chrono_literals;
  const auto end = std::chrono::steady_clock::now() + std::chrono::duration<double>(seconds);
  for (auto pause = 20us; !has_ended(); pause = std::min(pause * 3 / 2, 10'000us)) {
    if (std::chrono::steady_clock::now() >= end) return false;
    std::this_thread::sleep_for(pause);
  }
  return true;
}

void Child::abort() const {
  constexpr double listing_seconds = 1;
  if (!has_ended() && syscall(SYS_tgkill, pid_, pid_, SIGABRT) == 0) await_end(listing_seconds);
}

int64_t Child::starved_nanoseconds() const {
  int64_t running = 0;
  int64_t waiting = 0;
  std::ifstream(fmt::format("/proc/{}/schedstat", pid_)) >> running >> waiting;
  return waiting;
}

const std::string& Child::reap() {
  if (!ending_.empty()) return ending_;
  kill(-pid_, SIGKILL);
  kill(pid_, SIGKILL);
  // A process that is stuck in a device's driver may never die.
  constexpr double dying_seconds = 30;
  int status = SIGKILL;
  if (await_end(dying_seconds)) waitpid(pid_, &status, WNOHANG);
  ending_ = WIFSIGNALED(status) ? signal_name(WTERMSIG(status)) : fmt::format("exit status {}", WEXITSTATUS(status));
  return ending_;
}

void become(std::vector<std::string> command) {
  std::vector<char*> arguments(command.size() + 1);
  std::ranges::transform(command, arguments.begin(), [](std::string& word) { return word.data(); });
  execvp(arguments[0], arguments.data());
  std::perror(("cannot start " + command[0]).c_str());
  _exit(1);
}

}  // namespace ksweep

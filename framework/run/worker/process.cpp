#include "run/worker/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <csignal>
#include <cstdio>
#include <fstream>

#include "backend/plugin_search.hpp"
#include "run/worker/serve.hpp"

namespace ksweep {
namespace {

FileDescriptor memory_file(const char* name, size_t bytes) {
  FileDescriptor file(checked(memfd_create(name, MFD_CLOEXEC | MFD_ALLOW_SEALING), "memfd_create"));
  checked(ftruncate(file.get(), static_cast<off_t>(bytes)), "ftruncate");
  fcntl(file.get(), F_ADD_SEALS, F_SEAL_GROW);  // so that endless printing cannot fill the memory
  return file;
}

// `files` become the descriptors 0, 1, 2 and so on.
[[noreturn]] void become_worker(pid_t host, std::array<int, 6> files,
                                const std::map<std::string, std::string>& environment) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != host) _exit(1);
  setpgid(0, 0);  // Ctrl-C is for the host, and what a library starts can be killed with its worker
  for (const int number : {SIGINT, SIGTERM}) std::signal(number, SIG_DFL);
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  for (int& file : files) file = fcntl(file, F_DUPFD, static_cast<int>(files.size()));
  for (size_t i = 0; i < files.size(); ++i) dup2(files.at(i), static_cast<int>(i));
  closefrom(static_cast<int>(files.size()));

  // The loader reads its variables only when a program starts.
  if (environment.empty()) serve();
  for (const auto& [name, value] : environment) setenv(name.c_str(), value.c_str(), 1);
  const auto program = program_path();
  execl(program.c_str(), program.c_str(), worker_command, nullptr);
  std::perror("cannot start a worker");
  _exit(1);
}

}  // namespace

Mapping map_ledger(int file) {
  void* address = mmap(nullptr, sizeof(Ledger), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (address == MAP_FAILED) checked(-1, "mmap");
  madvise(address, sizeof(Ledger), MADV_DONTFORK);  // a worker must not reach another's
  return {static_cast<std::byte*>(address), {sizeof(Ledger)}};
}

Process::Process(const std::map<std::string, std::string>& environment)
    : output_(memory_file("ksweep-output", size_t{16} << 20U)) {
  static const FileDescriptor memory_lock = memory_file("ksweep-lock", 0);
  const FileDescriptor no_input(checked(open("/dev/null", O_RDONLY | O_CLOEXEC), "open /dev/null"));
  const FileDescriptor ledger = memory_file("ksweep-ledger", sizeof(Ledger));
  ledger_ = map_ledger(ledger.get());
  std::array<int, 2> ends{};
  checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "socketpair");
  socket_ = FileDescriptor(ends[0]);
  const FileDescriptor their_end(ends[1]);

  std::fflush(nullptr);  // or a library's exit() would write the host's buffers again
  const pid_t host = getpid();
  pid_ = checked(fork(), "cannot start a worker");
  if (pid_ == 0) {
    become_worker(host,
                  {no_input.get(), output_.get(), output_.get(), their_end.get(), ledger.get(), memory_lock.get()},
                  environment);
  }
}

Process::~Process() {
  if (pid_ != 0) reap();
}

bool Process::has_ended() const {
  siginfo_t info{};
  return waitid(P_PID, pid_, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

int64_t Process::starved_nanoseconds() const {
  int64_t running = 0;
  int64_t waiting = 0;
  std::ifstream(fmt::format("/proc/{}/schedstat", pid_)) >> running >> waiting;
  return waiting;
}

std::string Process::reap() {
  kill(-pid_, SIGKILL);
  kill(pid_, SIGKILL);
  int status = 0;
  while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) {
  }
  pid_ = 0;
  if (!WIFSIGNALED(status)) return fmt::format("exit status {}", WEXITSTATUS(status));
  const char* name = sigabbrev_np(WTERMSIG(status));
  return name != nullptr ? fmt::format("SIG{}", name) : fmt::format("signal {}", WTERMSIG(status));
}

}  // namespace ksweep

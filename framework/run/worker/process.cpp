#include "run/worker/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <csignal>
#include <cstdio>
#include <fstream>
#include <thread>

#include "backend/plugin_search.hpp"
#include "run/worker/launch.hpp"
#include "run/worker/serve.hpp"
#include "space/text.hpp"
#include "space/usage_error.hpp"

namespace ksweep {
namespace {

FileDescriptor memory_file(const char* name, size_t bytes) {
  FileDescriptor file(checked(memfd_create(name, MFD_CLOEXEC | MFD_ALLOW_SEALING), "memfd_create"));
  checked(ftruncate(file.get(), static_cast<off_t>(bytes)), "ftruncate");
  fcntl(file.get(), F_ADD_SEALS, F_SEAL_GROW);  // so that endless printing cannot fill the memory
  return file;
}

// The loader and the C library read theirs only when a program starts. A library reads its own when it is loaded.
bool is_read_at_start(const std::pair<const std::string, std::string>& variable) {
  const std::string& name = variable.first;
  return name.starts_with("LD_") || name.starts_with("GLIBC_") || name.starts_with("MALLOC_") ||
         name.ends_with("SAN_OPTIONS");
}

void start_thread(const std::map<std::string, std::string>& environment, FileDescriptor socket, FileDescriptor ledger,
                  int memory_lock) {
  if (const auto early = std::ranges::find_if(environment, is_read_at_start); early != environment.end()) {
    throw UsageError(
        fmt::format("with --in-process, env.{0} would come too late; set {0} for ksweep itself", early->first));
  }
  for (const auto& [name, value] : environment) setenv(name.c_str(), value.c_str(), 1);
  std::thread([own_socket = std::move(socket), own_ledger = std::move(ledger), memory_lock] {
    serve_in_process({-1, own_socket.get(), own_ledger.get(), memory_lock});
  }).detach();
}

// `files` become the descriptors 0, 1, 2 and so on.
[[noreturn]] void become_worker(pid_t host, std::array<int, 6> files,
                                const std::map<std::string, std::string>& environment) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != host) _exit(1);
  setpgid(0, 0);  // Ctrl-C is for the host, and what a library starts can be killed with its worker
  // A batch system signals every process of a job, which must not look like a crash.
  for (const int number : {SIGINT, SIGTERM}) std::signal(number, SIG_IGN);
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  for (int& file : files) file = fcntl(file, F_DUPFD, static_cast<int>(files.size()));
  for (size_t i = 0; i < files.size(); ++i) dup2(files.at(i), static_cast<int>(i));
  closefrom(static_cast<int>(files.size()));

  for (const auto& [name, value] : environment) setenv(name.c_str(), value.c_str(), 1);
  // Starting the program again would also leave an emulator that the host runs under.
  auto command = shell_words(chosen_launch().launcher);
  if (command.empty() && std::ranges::none_of(environment, is_read_at_start)) serve();
  command.insert(command.end(), {program_path(), worker_command});
  std::vector<char*> arguments(command.size() + 1);
  std::ranges::transform(command, arguments.begin(), [](std::string& word) { return word.data(); });
  execvp(arguments[0], arguments.data());
  std::perror(("cannot start " + command[0]).c_str());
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
  FileDescriptor ledger = memory_file("ksweep-ledger", sizeof(Ledger));
  ledger_ = map_ledger(ledger.get());
  std::array<int, 2> ends{};
  checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "socketpair");
  socket_ = FileDescriptor(ends[0]);
  FileDescriptor their_end(ends[1]);
  if (chosen_launch().is_in_process) {
    start_thread(environment, std::move(their_end), std::move(ledger), memory_lock.get());
    is_in_host_ = true;
    return;
  }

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
  if (pid_ != 0 || is_in_host_) reap();
}

bool Process::await_end(int milliseconds) const {
  pollfd request{socket(), POLLRDHUP, 0};
  return poll(&request, 1, milliseconds) > 0;
}

void Process::abort() const {
  constexpr int listing_milliseconds = 1000;
  if (tgkill(pid_, pid_, SIGABRT) == 0) await_end(listing_milliseconds);
}

bool Process::has_ended() const {
  if (is_in_host_) return await_end(0);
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
  if (is_in_host_) {
    constexpr int closing_milliseconds = 2000;
    shutdown(socket(), SHUT_WR);
    await_end(closing_milliseconds);
    return "an error";
  }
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

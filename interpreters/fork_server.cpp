#include "interpreters/fork_server.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <cstring>

#include "base/file_descriptor.hpp"
#include "base/installation.hpp"
#include "base/interruption.hpp"
#include "base/text.hpp"
#include "base/usage_error.hpp"
#include "protocol/printed.hpp"
#include "protocol/protocol.hpp"
#include "supervisor/launch.hpp"

namespace ksweep {
namespace {

using Variables = std::map<std::string, std::string>;

// The host sends a worker's files over this socket, and the worker answers with its process id.
constexpr int server_socket = 3;
constexpr size_t most_files = 8;

// One byte, and the files that go with it.
struct FileMessage {
  FileMessage() = default;
  FileMessage(const FileMessage&) = delete;
  FileMessage& operator=(const FileMessage&) = delete;

  char byte = 0;
  iovec data{&byte, 1};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(most_files * sizeof(int))> control{};
  msghdr header{.msg_iov = &data, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = control.size()};
};

void send_files(int socket, const std::vector<int>& files) {
  FileMessage message;
  const size_t bytes = files.size() * sizeof(int);
  cmsghdr* part = CMSG_FIRSTHDR(&message.header);
  part->cmsg_len = CMSG_LEN(bytes);
  part->cmsg_level = SOL_SOCKET;
  part->cmsg_type = SCM_RIGHTS;
  std::memcpy(CMSG_DATA(part), files.data(), bytes);
  message.header.msg_controllen = CMSG_SPACE(bytes);
  sendmsg(socket, &message.header, MSG_NOSIGNAL);  // if the server has died, no answer will come
}

// None if the host has hung up.
std::vector<int> receive_files(int socket) {
  FileMessage message;
  if (recvmsg(socket, &message.header, 0) <= 0) return {};
  cmsghdr* part = CMSG_FIRSTHDR(&message.header);
  std::vector<int> files(part != nullptr ? (part->cmsg_len - CMSG_LEN(0)) / sizeof(int) : 0);
  if (!files.empty()) std::memcpy(files.data(), CMSG_DATA(part), files.size() * sizeof(int));
  return files;
}

// `entry` is a function of worker_library.cpp.
[[noreturn]] void become_interpreter(const std::vector<std::string>& command, const char* entry) {
  auto words = shell_words(chosen_launch().launcher);
  words.insert(words.end(), command.begin(), command.end());
  words.insert(words.end(), {installation_root() / "lib/ksweep/internal/ksweep-worker.so", entry});
  become(std::move(words));
}

class ForkServer {
 public:
  ForkServer(const std::vector<std::string>& command, const Variables& environment)
      : program_(command.front()), output_(checked(memfd_create("ksweep-output", MFD_CLOEXEC), "memfd_create")) {
    std::array<int, 2> ends{};
    checked(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()), "socketpair");
    socket_ = FileDescriptor(ends[0]);
    const FileDescriptor their_end(ends[1]);
    const FileDescriptor no_input(checked(open("/dev/null", O_RDONLY | O_CLOEXEC), "open /dev/null"));
    child_.emplace(std::vector{no_input.get(), output_.get(), output_.get(), their_end.get()}, environment,
                   [&] { become_interpreter(command, "ksweep_fork_workers"); });
  }

  pid_t start_worker(const std::vector<int>& files) {
    send_files(socket_.get(), files);
    const int64_t deadline = steady_nanoseconds() + static_cast<int64_t>(1e9 * (opening_seconds + compiling_seconds));
    constexpr int milliseconds_between_looks = 20;
    for (pollfd answer{socket_.get(), POLLIN, 0}; poll(&answer, 1, milliseconds_between_looks) <= 0;) {
      throw_if_interrupted();
      if (child_->has_ended() || steady_nanoseconds() > deadline) break;
    }
    pid_t worker = 0;
    if (recv(socket_.get(), &worker, sizeof worker, MSG_DONTWAIT) == sizeof worker && worker > 0) return worker;
    child_->await_end(1);
    throw UsageError(fmt::format("{} did not start a worker ({}){}", program_, child_->reap(),
                                 after_printing(read_printed(output_.get()))));
  }

 private:
  std::string program_;
  FileDescriptor output_;
  FileDescriptor socket_;
  std::optional<Child> child_;
};

}  // namespace

void start_in_interpreter(const std::vector<std::string>& command, const Variables& environment,
                          const std::vector<int>& files, std::optional<Child>& child) {
  if (chosen_launch().is_in_process)
    throw UsageError("--in-process cannot run a script, since its interpreter must be the process");
  // A launcher reports on the process that it started. And without a subreaper, no fork can become the host's child.
  if (!chosen_launch().launcher.empty() || prctl(PR_SET_CHILD_SUBREAPER, 1) != 0) {
    child.emplace(files, environment, [&] { become_interpreter(command, "ksweep_serve"); });
    return;
  }
  // Never destroyed, since an ordinary worker is a fork of the host, and its exit would then kill the servers. They end
  // with the host.
  static auto& servers = *new std::map<std::pair<std::vector<std::string>, Variables>, ForkServer>;
  child.emplace(servers.try_emplace({command, environment}, command, environment).first->second.start_worker(files));
}

void fork_workers(int (*fork_interpreter)()) {
  const pid_t host = getppid();
  for (;;) {
    const auto files = receive_files(server_socket);
    if (files.empty()) _exit(0);
    // The process in between ends at once, so that the host inherits the worker.
    const pid_t between = fork();
    if (between == 0) {
      const pid_t parent = getpid();
      if (const pid_t worker = fork_interpreter(); worker != 0) _exit(worker > 0 ? 0 : 1);
      constexpr useconds_t between_looks = 50;
      while (getppid() == parent) usleep(between_looks);
      const pid_t own = getpid();
      send(server_socket, &own, sizeof own, MSG_NOSIGNAL);
      return leave_host(host, files);
    }
    int status = 1;
    if (between < 0 || waitpid(between, &status, 0) < 0 || status != 0) _exit(1);
    for (const int file : files) close(file);
  }
}

}  // namespace ksweep

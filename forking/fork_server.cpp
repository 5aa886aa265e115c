#include "forking/fork_server.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <cstring>

#include "base/interruption.hpp"
#include "base/usage_error.hpp"
#include "protocol/printed.hpp"
#include "protocol/protocol.hpp"

namespace ksweep {
namespace {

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

}  // namespace

bool can_adopt_workers() {
  static const bool is_reaper = prctl(PR_SET_CHILD_SUBREAPER, 1) == 0;
  return is_reaper;
}

ForkServer::ForkServer(std::string name, const std::map<std::string, std::string>& environment,
                       const std::function<void()>& body)
    : name_(std::move(name)), output_(checked(memfd_create("ksweep-output", MFD_CLOEXEC), "memfd_create")) {
  std::array<int, 2> ends{};
  checked(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()), "socketpair");
  socket_ = FileDescriptor(ends[0]);
  const FileDescriptor their_end(ends[1]);
  const FileDescriptor no_input(checked(open("/dev/null", O_RDONLY | O_CLOEXEC), "open /dev/null"));
  child_.emplace(std::vector{no_input.get(), output_.get(), output_.get(), their_end.get()}, environment, body);
}

pid_t ForkServer::start_worker(const std::vector<int>& files) {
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
  throw UsageError(fmt::format("{} did not start a worker ({}){}", name_, child_->reap(),
                               after_printing(read_printed(output_.get()))));
}

void fork_workers(int (*fork_worker)()) {
  const pid_t host = getppid();
  for (;;) {
    const auto files = receive_files(server_socket);
    if (files.empty()) _exit(0);
    // The process in between ends at once, so that the host inherits the worker.
    const pid_t between = fork();
    if (between == 0) {
      const pid_t parent = getpid();
      if (const pid_t worker = fork_worker(); worker != 0) _exit(worker > 0 ? 0 : 1);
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

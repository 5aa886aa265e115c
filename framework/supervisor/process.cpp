#include "supervisor/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include <algorithm>
#include <filesystem>
#include <thread>

#include "base/installation.hpp"
#include "base/interruption.hpp"
#include "base/text.hpp"
#include "base/usage_error.hpp"
#include "supervisor/frame_names.hpp"
#include "supervisor/launch.hpp"
#include "worker/serve.hpp"

namespace ksweep {
namespace {

// Of at most this size, and less if `ulimit -f` says so.
FileDescriptor memory_file(const char* name, rlim_t bytes) {
  FileDescriptor file(checked(memfd_create(name, MFD_CLOEXEC | MFD_ALLOW_SEALING), "memfd_create"));
  rlimit limit{};
  getrlimit(RLIMIT_FSIZE, &limit);
  checked(ftruncate(file.get(), static_cast<off_t>(std::min(bytes, limit.rlim_cur))), "ftruncate");
  fcntl(file.get(), F_ADD_SEALS, F_SEAL_GROW);  // so that endless printing cannot fill the memory
  return file;
}

// The loader and the C library read their variables only when a program starts. Other libraries read theirs on loading.
bool is_read_at_start(const std::pair<const std::string, std::string>& variable) {
  const std::string& name = variable.first;
  return name.starts_with("LD_") || name.starts_with("GLIBC_") || name.starts_with("MALLOC_") ||
         name.ends_with("SAN_OPTIONS");
}

void start_thread(const std::map<std::string, std::string>& environment, FileDescriptor socket, int memory_lock) {
  if (const auto early = std::ranges::find_if(environment, is_read_at_start); early != environment.end()) {
    throw UsageError(
        fmt::format("with --in-process, env.{0} would come too late; set {0} for ksweep itself", early->first));
  }
  for (const auto& [name, value] : environment) setenv(name.c_str(), value.c_str(), 1);
  std::thread([own_socket = std::move(socket), memory_lock] {
    serve_in_process({-1, own_socket.get(), memory_lock});
  }).detach();
}

std::vector<Process*>& living_processes() {
  static auto& all = *new std::vector<Process*>;  // a static object may own a process
  return all;
}

template <size_t size>
std::string text_in(const std::array<char, size>& field) {
  return {field.data(), strnlen(field.data(), size)};
}

std::string reason_for_hang(const SharedState& shared) {
  if (shared.is_in_call) return fmt::format("the call did not return within {:.3g} s", shared.limit.load());
  return fmt::format("the worker was stuck for {:.3g} s outside the call, as when a library leaves a lock held",
                     shared.limit.load());
}

std::string reason_for_crash(const SharedState& shared, const std::string& ending) {
  const auto fault = text_in(shared.fault);
  if (shared.fault_operand[0] != '\0') return ending + " on " + fault;
  const char* call = shared.is_query ? "during the workspace query" : "during the call";
  const char* elsewhere = shared.is_in_family ? "in the family's code" : "outside the call";
  return fmt::format("the worker ended with {} {}{}", ending, shared.is_in_call ? call : elsewhere,
                     fault.empty() ? "" : ", on " + fault);
}

}  // namespace

// Avoid exec where we can: it is slow, and would escape from an emulator that the host runs under.
bool can_be_fork_of_host(const BackendSpec& backend) {
  return !chosen_launch().is_in_process && chosen_launch().launcher.empty() &&
         std::ranges::none_of(backend.environment, is_read_at_start);
}

Process::Process(const BackendSpec& backend)
    : output_(memory_file("ksweep-output", rlim_t{16} << 20U)), memory_(SharedMemory::create(sizeof(SharedState))) {
  static const FileDescriptor memory_lock = memory_file("ksweep-lock", 0);
  std::array<int, 2> ends{};
  checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "socketpair");
  socket_ = FileDescriptor(ends[0]);
  FileDescriptor their_end(ends[1]);
  const int id = memory_.id();
  checked(static_cast<int>(write(socket_.get(), &id, sizeof id)), "write");
  const FileDescriptor no_input(checked(::open("/dev/null", O_RDONLY | O_CLOEXEC), "open /dev/null"));
  const std::vector files{no_input.get(), output_.get(), output_.get(), their_end.get(), memory_lock.get()};
  for (const auto start : Registered<StartWorker>::all()) opening_limit_ += start(backend, files, child_);
  if (child_) return;
  const auto& environment = backend.environment;
  if (chosen_launch().is_in_process) {
    start_thread(environment, std::move(their_end), memory_lock.get());
    return;
  }
  child_.emplace(files, environment, [&] {
    if (can_be_fork_of_host(backend)) serve();
    auto command = shell_words(chosen_launch().launcher);
    command.insert(command.end(), {program_path(), worker_command});
    become(std::move(command));
  });
}

Process::~Process() {
  std::erase(living_processes(), this);
  if (!child_) hang_up();
}

void Process::hang_up() {
  constexpr int closing_seconds = 2;
  shutdown(socket_.get(), SHUT_WR);
  pollfd request{socket_.get(), POLLRDHUP, 0};
  if (!child_) poll(&request, 1, 1000 * closing_seconds);
  // Writing a large library's coverage counts takes seconds. After one worker has hung, the others are not waited for.
  static bool has_hung = false;
  if (child_ && is_connected_) has_hung = !child_->await_end(has_hung ? 0.1 : 2 * closing_seconds) || has_hung;
}

void Process::send(std::string_view request, double seconds) {
  if (request.size() > SharedState::capacity) throw std::length_error("the cases of a batch are too long");
  auto& shared = memory_.as<SharedState>();
  shared.request_bytes = request.copy(shared.messages.data(), request.size());
  shared.reply_bytes = 0;
  shared.allow(seconds);
  shared.has_request = true;
  wake(socket_.get());
  if (child_ && std::ranges::count(living_processes(), this) == 0) living_processes().push_back(this);
}

Process::State Process::look() {
  std::array<char, 4096> unread;  // NOLINT(cppcoreguidelines-pro-type-member-init): only ever written
  const ssize_t count = recv(socket_.get(), unread.data(), unread.size(), MSG_DONTWAIT);
  if (count == 0 || (count < 0 && errno == ECONNRESET)) is_connected_ = false;
  if (has_hung_) return State::overdue;
  if (!shared().has_request) return State::answered;
  // The socket cannot show whether the worker has ended: a library may close it, or start something that keeps it open.
  if (child_ ? child_->has_ended() : !is_connected_) return shared().has_request ? State::ended : State::answered;
  return child_ && is_overdue() ? State::overdue : State::working;
}

// Time that a busy machine kept the worker waiting does not count. The deadline must also be seen to have passed twice,
// so that a machine that was suspended does not look like a hang.
bool Process::is_overdue() {
  const int64_t deadline = shared().deadline.load(std::memory_order_acquire);
  if (std::exchange(seen_deadline_, deadline) != deadline) {
    starved_before_ = overdue_since_ = std::nullopt;
    return false;
  }
  if (!starved_before_) starved_before_ = child_->starved_nanoseconds();
  const int64_t now = steady_nanoseconds();
  if (now < deadline || now < deadline + child_->starved_nanoseconds() - *starved_before_) return false;
  overdue_since_ = overdue_since_.value_or(now);
  constexpr int64_t grace_nanoseconds = 10'000'000;
  return now - *overdue_since_ > grace_nanoseconds;
}

Process::State Process::await() {
  for (;;) {
    throw_if_interrupted();
    if (const State state = look(); state != State::working) return state;
    wait_for_any(std::array<const Process*, 1>{this});
  }
}

void Process::wait_for_any(std::span<const Process* const> processes) {
  // While the host diagnoses one failure, a worker that hangs on another would take a core for all that time.
  for (Process* other : living_processes()) {
    if (other->has_hung_ || !other->shared().has_request || std::ranges::count(processes, other) > 0) continue;
    other->has_hung_ = other->is_overdue() && !other->child_->has_ended();
    if (other->has_hung_) other->child_->abort();
  }
  std::vector<pollfd> requests;
  for (const Process* process : processes) {
    if (process->is_connected_) requests.push_back({process->socket_.get(), POLLIN, 0});
  }
  // A worker whose socket is closed cannot wake the host, and is probably about to end.
  const timespec moment{0, requests.size() == processes.size() ? 20'000'000 : 100'000};
  if (!processes.empty()) ppoll(requests.data(), requests.size(), &moment, nullptr);
}

std::string_view Process::replies() const {
  return {shared().messages.data(),
          std::min(shared().reply_bytes.load(std::memory_order_acquire), SharedState::capacity)};
}

std::vector<std::string> Process::take_libraries() {
  const size_t end = std::min(shared().library_bytes.load(std::memory_order_acquire), shared().libraries.size());
  if (end <= library_bytes_taken_) return {};
  const auto lines = std::string_view(shared().libraries.data(), end).substr(std::exchange(library_bytes_taken_, end));
  std::vector<std::string> files;
  for (const auto line : split(lines, '\n')) {
    // A path under /proc would mean another file here.
    std::error_code absent;
    if (!line.starts_with("/proc/") && std::filesystem::is_regular_file(line, absent))
      files.push_back(std::filesystem::absolute(line));
  }
  return files;
}

std::optional<Outcome> Process::await_exit() {
  const State state = await();
  // A sanitizer or launcher may set the exit status, so that tells nothing of the library.
  if (state != State::overdue && reap().starts_with("exit status")) return std::nullopt;
  auto outcome = end(state);
  outcome.reason =
      state == State::overdue
          ? fmt::format("the call was right, but the process then hung at exit for {:.3g} s", shared().limit.load())
          : fmt::format("the call was right, but the process then crashed at exit with {}", reap());
  return outcome;
}

Outcome Process::end(State state) {
  const bool is_hang = state == State::overdue;
  if (is_hang) child_->abort();
  const auto ending = reap();
  const auto output = printed();
  auto outcome = is_hang ? Outcome::failure(Symptom::hang, reason_for_hang(shared()))
                         : Outcome::failure(Symptom::crash, reason_for_crash(shared(), ending));
  if (auto report = reported_error(output); report && !is_hang) outcome.reason = std::move(report->reason);
  if (const auto when = text_in(shared().circumstance); !when.empty()) outcome.reason += " (" + when + ")";
  outcome.printed = excerpt_of(output);
  outcome.operand = text_in(shared().fault_operand);
  outcome.backtrace = name_frames(text_in(shared().frames));
  if (const auto other_callers = text_in(shared().other_callers); !other_callers.empty()) {
    for (const auto line : split(other_callers, '\n')) outcome.other_callers.emplace_back(line);
  }
  return outcome;
}

}  // namespace ksweep

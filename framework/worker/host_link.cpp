#include "worker/host_link.hpp"

#include <sys/socket.h>

#include <stdexcept>

#include "base/file_descriptor.hpp"

namespace ksweep {
namespace {

int receive_shared_memory_id(int socket) {
  int id = -1;
  checked(static_cast<int>(recv(socket, &id, sizeof id, MSG_WAITALL)), "cannot hear from the host");
  return id;
}

}  // namespace

HostLink::HostLink(int socket) : socket_(socket), memory_(SharedMemory::attach(receive_shared_memory_id(socket))) {}

bool HostLink::receive(std::string& request) const {
  while (!shared().has_request) {
    std::array<char, 64> unread{};
    const ssize_t count = recv(socket_, unread.data(), unread.size(), 0);
    if (count == 0 || (count < 0 && errno == ECONNRESET)) return false;
    constexpr useconds_t between_looks = 200;
    if (count < 0) usleep(between_looks);  // a library has closed the socket
  }
  request.assign(shared().messages.data(), shared().request_bytes);
  return true;
}

void HostLink::append(std::string_view bytes) const {
  const size_t used = shared().reply_bytes.load(std::memory_order_relaxed);
  if (used + bytes.size() > SharedState::capacity) throw std::length_error("its replies are too long");
  bytes.copy(shared().messages.data() + used, bytes.size());
  shared().reply_bytes.store(used + bytes.size(), std::memory_order_release);
}

void HostLink::finish() const {
  shared().has_request = false;
  wake(socket_);
}

}  // namespace ksweep

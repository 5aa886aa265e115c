#pragma once

#include <string>

#include "protocol/protocol.hpp"
#include "protocol/shared_memory.hpp"

namespace ksweep {

// The worker's side of the protocol.
class HostLink {
 public:
  // Throws std::system_error.
  explicit HostLink(int socket);

  SharedState& shared() const { return memory_.as<SharedState>(); }

  // Waits for a request. Returns false once the host has hung up.
  bool receive(std::string& request) const;
  // The host can read each reply at once, even if the worker dies later.
  void reply(const auto&... items) {
    writer_.clear();
    writer_(items...);
    append(writer_.bytes());
  }
  // After the last reply to a request.
  void finish() const;

 private:
  void append(std::string_view bytes) const;

  int socket_;
  SharedMemory memory_;
  wire::Writer writer_;
};

}  // namespace ksweep

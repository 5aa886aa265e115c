#pragma once

#include <cfenv>
#include <cstring>
#include <stdexcept>
#include <string_view>

#include "backend/loaded_backend.hpp"
#include "protocol/protocol.hpp"

namespace ksweep {

// The rounding and flushing modes of the moment at which it was made.
class FloatingPointState {
 public:
  FloatingPointState() { fegetmode(&mode_); }
  void restore() const;
  bool operator==(const FloatingPointState& other) const {
    return std::memcmp(static_cast<const void*>(&mode_), static_cast<const void*>(&other.mode_), sizeof mode_) == 0;
  }

 private:
  femode_t mode_{};
};

// A call into the plugin did not return KSWEEP_OK.
class PluginError : public std::runtime_error {
 public:
  PluginError(ksweep_status code, const std::string& message) : std::runtime_error(message), status(code) {}
  Outcome as_failure() const {
    if (status == KSWEEP_DECLINED) return Outcome::of(Status::unsupported, what());
    if (status == KSWEEP_STRAY_WRITE) return Outcome::failure(Symptom::stray_write, what());
    if (status == KSWEEP_UNCHECKED_ARGUMENT) return Outcome::failure(Symptom::unchecked_argument, what());
    return Outcome::failure(Symptom::refusal, std::string("a legal call was refused: ") + what());
  }

  ksweep_status status;
};

// The only way in which a worker calls an opened backend. It keeps the deadline that the host watches, and keeps the
// library's floating-point modes apart from those of the checks.
class LibraryCalls {
 public:
  LibraryCalls(const LoadedBackend& backend, CallWatch& watch, const FloatingPointState& host_state)
      : backend_(&backend), watch_(&watch), host_state_(host_state) {
    host_state_.restore();
    clear_registers();
  }

  const LoadedBackend& backend() const { return *backend_; }
  // How long each call from now on may take.
  void allow(double seconds) { limit_ = seconds; }
  // The same for the worker's own work, from now and from the end of each call. A library that has left a lock held or
  // spoilt the heap can make that hang too.
  void allow_between_calls(double seconds) {
    own_limit_ = seconds;
    watch_->allow(seconds);
  }
  // Starts that time again.
  void note_progress() { watch_->allow(own_limit_); }

  // Until it is called again with false, a crash, hang or error is the family's and not the backend's.
  void mark_family_code(bool is_running) { watch_->is_in_family.store(is_running, std::memory_order_relaxed); }

  // The modes with which the next call begins, and in which the last one ended.
  FloatingPointState& library_modes() { return library_state_; }
  // What the library has done to the floating-point modes: "turned on flush-to-zero". Empty if they work as usual.
  std::string_view changed_modes() const;

  // Calls entry(state, arguments..., error), if the plugin has it. Throws PluginError.
  template <class Entry, class... Arguments>
  void call(Entry entry, Arguments... arguments) {
    if (entry != nullptr) during([&] { check(entry(backend_->abi().state, arguments..., fresh_error())); });
  }

  size_t workspace_bytes(const ksweep_call& subject);

  // For several calls that share one time limit and have nothing between them, as in timing. `body` makes them as
  // check(entry(state, ..., fresh_error())).
  template <class Body>
  void during(Body&& body) {
    const Entered entered(*this);
    body();
  }
  ksweep_error* fresh_error() {
    error_.vendor_code = 0;
    error_.message[0] = '\0';
    return &error_;
  }
  void check(ksweep_status status) const {
    if (status != KSWEEP_OK) throw PluginError(status, message_of(error_));
  }

 private:
  static void clear_registers();

  class Entered {
   public:
    explicit Entered(LibraryCalls& calls);
    Entered(const Entered&) = delete;
    Entered& operator=(const Entered&) = delete;
    ~Entered();

   private:
    LibraryCalls* calls_;
    FloatingPointState on_entry_;  // setting the modes is slow, and seldom needed
  };

  const LoadedBackend* backend_;
  CallWatch* watch_;
  FloatingPointState library_state_;
  FloatingPointState host_state_;
  double limit_ = 0;
  double own_limit_ = 0;
  ksweep_error error_{};
};

}  // namespace ksweep

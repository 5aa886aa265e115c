#pragma once

#include "ksweep/device_queue.h"
#include "ksweep/plugin.hpp"

namespace ksweep::plugin {

// Gives a backend the extension of device_queue.h. Queue is made from the backend, and has `is_offered()` and the
// extension's calls; its `read` returns the clock's share.
template <class Base, class Queue>
class WithQueue : public Base {
 public:
  using Base::Base;

  const void* extension(std::string_view name) override {
    return name == KSWEEP_DEVICE_QUEUE && queue_.is_offered() ? &abi_ : Base::extension(name);
  }

 private:
  static Queue& queue_of(void* state) { return static_cast<WithQueue&>(backend_of(state)).queue_; }

  Queue queue_{*this};
  ksweep_device_queue abi_{KSWEEP_DEVICE_QUEUE_SIZE,
                           [](void* state, ksweep_buffer* to, ksweep_buffer* from, size_t bytes, ksweep_error* error) {
                             return guarded(error, [&] { queue_of(state).copy(to, from, bytes); });
                           },
                           [](void* state, ksweep_buffer* buffer, size_t bytes, ksweep_error* error) {
                             return guarded(error, [&] { queue_of(state).clear(buffer, bytes); });
                           },
                           [](void* state, size_t number, ksweep_error* error) {
                             return guarded(error, [&] { queue_of(state).mark(number); });
                           },
                           [](void* state, double* seconds, size_t count, double* clock_share, ksweep_error* error) {
                             return guarded(error, [&] { *clock_share = queue_of(state).read({seconds, count}); });
                           }};
};

}  // namespace ksweep::plugin

#pragma once

#include <ffi.h>

#include <atomic>

#include "tools/record/recorder/call_reader.hpp"

namespace ksweep::recording {

// A function that counts each call of a library's routine, and passes it on with every register as it came. So it need
// not know in which registers the library returns a number, or whether a caller passes the lengths of strings.
class StandIn {
 public:
  StandIn(CallTable& table, CallReader reader, void* original);
  StandIn(const StandIn&) = delete;
  StandIn& operator=(const StandIn&) = delete;

  // Null if no code could be made. The code is never freed: a thread may be in it when the program ends.
  const void* address() const { return address_; }

 private:
  static void on_call(ffi_cif* interface, void* result, void** arguments, void* self);
  // These ask the routine at its first call, since a library cannot be called when it has only been mapped.
  bool takes_result_first();
  bool lacks_order();

  CallTable* table_;
  CallReader reader_;
  void* original_;
  std::vector<ffi_type*> types_;
  ffi_cif interface_{};
  void* address_ = nullptr;
  enum class Answer { unknown, no, yes };
  std::atomic<Answer> result_is_first_ = Answer::unknown;
  std::atomic<Answer> order_is_first_ = Answer::unknown;
};

}  // namespace ksweep::recording

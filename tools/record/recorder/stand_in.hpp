#pragma once

#include <atomic>
#include <optional>
#include <string>

#include "tools/record/recorder/call_reader.hpp"
#include "tools/record/recorder/entry_points.hpp"

namespace ksweep::recording {

// Takes the place of a library's routine. It counts and times the program's calls, and passes each call on with every
// register as it came. So it need not know in which registers the library returns a number, or whether a caller passes
// the lengths of strings.
class StandIn {
 public:
  StandIn(std::string_view symbol, const SymbolName& name, void* original);

  void record(CallTable& table, Registers& registers, const uint64_t* stack);
  void pass_on(Registers& registers, const uint64_t* stack) const {
    ksweep_pass_on(original_, registers, stack, (stack_words_ + 1) / 2);
  }

 private:
  CallEntry* count(CallTable& table, const Registers& registers, const uint64_t* stack);
  // These ask the routine at its first call, since a library cannot be called when it has only been mapped.
  bool takes_result_first();
  bool lacks_order();

  std::string symbol_;
  std::optional<CallReader> reader_;  // none if the routine has no signature
  bool is_on_device_;
  void* original_;
  size_t stack_words_;
  enum class Answer { unknown, no, yes };
  std::atomic<Answer> result_is_first_ = Answer::unknown;
  std::atomic<Answer> order_is_first_ = Answer::unknown;
};

}  // namespace ksweep::recording

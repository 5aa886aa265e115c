#include "tools/record/recorder/stand_in.hpp"

#include <algorithm>
#include <cfenv>
#include <chrono>

#include "common/fortran_results.hpp"
#include "tools/record/recorder/counting.hpp"

namespace ksweep::recording {
namespace {

RawArguments without_first_word(RawArguments raw) {
  std::shift_left(raw.words.begin(), raw.words.end(), 1);
  return raw;
}

RawArguments with_column_order(RawArguments raw) {
  std::shift_right(raw.words.begin(), raw.words.end(), 1);
  raw.words[0] = reinterpret_cast<uintptr_t>("C");
  return raw;
}

}  // namespace

StandIn::StandIn(std::string_view symbol, const SymbolName& name, void* original)
    : symbol_(symbol),
      reader_(name.routine != nullptr ? std::optional<CallReader>(name) : std::nullopt),
      is_on_device_(name.interface == Interface::device),
      original_(original),
      stack_words_(std::max(register_words, reader_ ? reader_->word_count() : most_words) - register_words) {}

bool StandIn::takes_result_first() {
  if (!reader_->may_take_result_first()) return false;
  if (result_is_first_ == Answer::unknown)
    result_is_first_ = plugin::takes_result_first(original_) ? Answer::yes : Answer::no;
  return result_is_first_ == Answer::yes;
}

bool StandIn::lacks_order() {
  if (!reader_->may_lack_order()) return false;
  if (order_is_first_ == Answer::unknown) {
    std::fenv_t programs_own{};  // asking underflows, which the program must not see
    std::feholdexcept(&programs_own);
    order_is_first_ = plugin::takes_order_first(original_) ? Answer::yes : Answer::no;
    std::fesetenv(&programs_own);
  }
  return order_is_first_ == Answer::no;
}

CallEntry* StandIn::count(CallTable& table, const Registers& registers, const uint64_t* stack) {
  if (!reader_) return count_call(table, symbol_, is_on_device_ ? Seen::device_call : Seen::name);
  RawArguments raw{.floats = registers.floats};
  std::copy_n(stack, stack_words_, std::copy_n(registers.words.begin(), register_words, raw.words.begin()));
  if (takes_result_first()) raw = without_first_word(raw);
  if (lacks_order()) raw = with_column_order(raw);
  return reader_->is_query(raw) ? nullptr : count_call(table, *reader_, raw);
}

void StandIn::record(CallTable& table, Registers& registers, const uint64_t* stack) {
  CallEntry* entry = count(table, registers, stack);
  const auto start = std::chrono::steady_clock::now();
  pass_on(registers, stack);
  if (entry != nullptr)
    entry->nanoseconds += std::chrono::nanoseconds(std::chrono::steady_clock::now() - start).count();
}

}  // namespace ksweep::recording

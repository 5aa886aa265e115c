#include "tools/record/recorder/stand_in.hpp"

#include <algorithm>
#include <cfenv>
#include <cstring>
#include <tuple>

#include "common/fortran_results.hpp"
#include "tools/record/recorder/counting.hpp"

namespace ksweep::recording {
namespace {

// The two registers in which any real or complex number is returned.
struct FloatResult {
  double first;
  double second;
};

ffi_type* float_result_type() {
  static std::array<ffi_type*, 3> members{&ffi_type_double, &ffi_type_double, nullptr};
  static ffi_type type{0, 0, FFI_TYPE_STRUCT, members.data()};
  return &type;
}

template <class Result>
void pass_on(void* function, const RawArguments& raw, void* result) {
  const auto call = [&](auto... words) {
    return reinterpret_cast<Result (*)(double, double, decltype(words)...)>(function)(raw.floats[0], raw.floats[1],
                                                                                      words...);
  };
  const Result returned = std::apply(call, raw.words);
  std::memcpy(result, &returned, sizeof returned);
}

RawArguments without_first_word(RawArguments raw) {
  std::shift_left(raw.words.begin(), raw.words.end(), 1);
  return raw;
}

RawArguments with_column_order(RawArguments raw) {
  std::shift_right(raw.words.begin(), raw.words.end(), 1);
  raw.words[0] = reinterpret_cast<uintptr_t>("C");
  return raw;
}

// The frame of the BLAS call that this thread is in, or 0. A mere flag would stay set after an error handler has
// jumped out of the call, as R's and Octave's do.
constinit thread_local uintptr_t outer_frame = 0;

}  // namespace

StandIn::StandIn(CallTable& table, CallReader reader, void* original)
    : table_(&table),
      reader_(std::move(reader)),
      original_(original),
      types_(RawArguments().floats.size(), &ffi_type_double) {
  types_.insert(types_.end(), reader_.word_count(), &ffi_type_uint64);
  ffi_type* result = reader_.returns_integer() ? &ffi_type_uint64 : float_result_type();
  void* code = nullptr;
  auto* closure = static_cast<ffi_closure*>(ffi_closure_alloc(sizeof(ffi_closure), &code));
  if (closure != nullptr &&
      ffi_prep_cif(&interface_, FFI_DEFAULT_ABI, types_.size(), result, types_.data()) == FFI_OK &&
      ffi_prep_closure_loc(closure, &interface_, on_call, this, code) == FFI_OK) {
    address_ = code;
  }
}

bool StandIn::takes_result_first() {
  if (!reader_.may_take_result_first()) return false;
  if (result_is_first_ == Answer::unknown)
    result_is_first_ = plugin::takes_result_first(original_) ? Answer::yes : Answer::no;
  return result_is_first_ == Answer::yes;
}

bool StandIn::lacks_order() {
  if (!reader_.may_lack_order()) return false;
  if (order_is_first_ == Answer::unknown) {
    std::fenv_t programs_own{};  // asking underflows, which the program must not see
    std::feholdexcept(&programs_own);
    order_is_first_ = plugin::takes_order_first(original_) ? Answer::yes : Answer::no;
    std::fesetenv(&programs_own);
  }
  return order_is_first_ == Answer::no;
}

void StandIn::on_call(ffi_cif* /*interface*/, void* result, void** arguments, void* self) {
  StandIn& stand_in = *static_cast<StandIn*>(self);
  RawArguments raw;
  for (double& value : raw.floats) std::memcpy(&value, *arguments++, sizeof value);
  for (uint64_t& word : std::span(raw.words).first(stand_in.reader_.word_count()))
    std::memcpy(&word, *arguments++, sizeof word);

  // What a routine calls in turn, as cblas_dgemm may call dgemm_, is not the program's call.
  const auto frame = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  const bool is_outermost = frame >= outer_frame;
  if (is_outermost) {
    outer_frame = frame;
    if (stand_in.takes_result_first()) {
      count_call(*stand_in.table_, stand_in.reader_, without_first_word(raw));
    } else if (stand_in.lacks_order()) {
      count_call(*stand_in.table_, stand_in.reader_, with_column_order(raw));
    } else {
      count_call(*stand_in.table_, stand_in.reader_, raw);
    }
  }
  (stand_in.reader_.returns_integer() ? pass_on<uint64_t> : pass_on<FloatResult>)(stand_in.original_, raw, result);
  if (is_outermost) outer_frame = 0;
}

}  // namespace ksweep::recording

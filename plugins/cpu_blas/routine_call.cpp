#include "cpu_blas/routine_call.hpp"

#include <utility>

#include "common/fortran_results.hpp"
#include "cpu_blas/illegal_argument.hpp"

namespace ksweep::plugin {

void RoutineCall::prepare(const Signature& routine, const CpuLibrary::Entry& entry, const Call& call, BatchForm form) {
  entry_ = entry;
  form_ = form;
  Convention convention = *entry.convention;
  const Oddities oddities = convention.is_fortran() ? oddities_of(routine) : Oddities{};
  convention.has_order |= oddities.takes_order;
  if (oddities.takes_result_first) convention.result = Convention::Result::first;
  returns_double_ = oddities.returns_double;
  blas_.read(routine, call);
  arguments_.read(convention, blas_, form, form == BatchForm::single ? 1 : call.integer("batch"));
  reserve_copies();
  bind(call, 0);
  is_first_run_ = true;
}

// The memory is left as it comes, so that the gaps of a long increment cost nothing.
void RoutineCall::reserve_copies() {
  constexpr size_t margin = 256;  // for a library that reads past the vector, which its other cases report
  copies_.clear();
  for (const auto* vector : arguments_.conjugated()) {
    if (vector->access != KSWEEP_READ) continue;
    const size_t size = element_size(vector->type);
    auto memory = std::make_unique_for_overwrite<std::byte[]>(vector->buffer_elements * size + 2 * margin);
    std::byte* data = memory.get() + margin + vector->offset * size;
    copies_.push_back({vector, std::move(memory), data});
  }
}

void RoutineCall::conjugate_outputs() {
  for (const auto* vector : arguments_.conjugated()) {
    if (vector->access != KSWEEP_READ) conjugate_vector(*vector, vector->data);
  }
}

void RoutineCall::conjugate_inputs() {
  for (const auto& [vector, memory, data] : copies_) {
    const auto size = static_cast<int64_t>(element_size(vector->type));
    for (int64_t member = 0; member < distinct_members(*vector); ++member) {
      for (int64_t i = 0; i < vector->extents[0]; ++i) {
        const int64_t place = bytes_to_member(*vector, member) + i * std::abs(vector->strides[0]) * size;
        std::memcpy(data + place, static_cast<const std::byte*>(vector->data) + place, size);
        data[place + size - 1] ^= std::byte{0x80};
      }
    }
  }
}

void* RoutineCall::address_of(const ksweep_operand& operand, int64_t member) const {
  auto* data = static_cast<std::byte*>(operand.data);
  for (const ConjugatedCopy& copy : copies_) {
    if (copy.vector->data == operand.data) data = copy.data;  // under either of its names
  }
  return data + bytes_to_member(operand, member);
}

// A symbol is asked at its first case, so that if it crashes, that costs a case and not the backend.
RoutineCall::Oddities RoutineCall::oddities_of(const Signature& routine) {
  const bool is_batched = form_ == BatchForm::strided || form_ == BatchForm::pointers;
  const auto [known, is_new] = oddities_.try_emplace(entry_.address);
  if (is_new) {
    known->second = {routine.facts.is_matrix_copy && (is_batched || takes_order_first(entry_.address)),
                     routine.returns_complex() && takes_result_first(entry_.address),
                     routine.result_type() == KSWEEP_TYPE_F32 && returns_double(routine, entry_.address)};
  }
  return known->second;
}

const void* RoutineCall::address_of(const PassedArgument& argument, int64_t member) {
  if (argument.kind != PassedArgument::Kind::member_list) return address_of(*argument.operand, member);
  auto& list = pointer_lists_.emplace_back();
  for (int64_t each = 0; each < arguments_.members(); ++each) list.push_back(address_of(*argument.operand, each));
  return list.data();
}

void RoutineCall::bind(const Call& call, int64_t member) {
  member_ = member;
  pointer_lists_.clear();
  const ksweep_operand* returned = arguments_.returned();
  ksweep_type result = returned == nullptr ? 0 : returns_double_ ? KSWEEP_TYPE_F64 : returned->type;
  if (result == KSWEEP_TYPE_I64 && call.integer("N") <= INT32_MAX) result = KSWEEP_TYPE_I32;
  call_.bind(arguments_, member, entry_.address, result);
}

void RoutineCall::run(const Call& call) {
  conjugate_inputs();
  conjugate_outputs();
  for (int64_t member = 0; member < (form_ == BatchForm::loop ? arguments_.members() : 1); ++member) {
    if (member != member_) bind(call, member);
    std::exchange(is_first_run_, false) ? call_.invoke_on_stack_of(harmful_stack_word) : call_.invoke();
    call_.require_unchanged_arguments();
    if (arguments_.returned() != nullptr) store_result(call);
  }
  conjugate_outputs();
}

void RoutineCall::run_illegally(const Call& call) {
  require_refusal(call, blas_.routine(), arguments_, [&](char stale_letter) {
    bind(call, 0);
    call_.invoke();
    // Again, since a first call may load parts of the library, which overwrites the stack.
    if (stale_letter != 0) call_.invoke_on_stack_of(0x01010101U * static_cast<uint8_t>(stale_letter));
    return std::nullopt;
  });
  bind(call, 0);
}

void RoutineCall::store_result(const Call& call) const {
  const ksweep_operand& returned = *arguments_.returned();
  void* result = address_of(returned, member_);
  if (returned.type == KSWEEP_TYPE_I64) {
    *static_cast<int64_t*>(result) =
        entry_.is_fortran() ? index_from_zero(call_.integer_result(), call) : call_.integer_result();
  } else if (returns_double_) {
    double value = 0;
    std::memcpy(&value, call_.result(), sizeof value);
    *static_cast<float*>(result) = static_cast<float>(value);
  } else {
    std::memcpy(result, call_.result(), element_size(returned.type));
  }
}

}  // namespace ksweep::plugin

#include "cpu_blas/routine_call.hpp"

#include <utility>

#include "common/element_size.hpp"
#include "common/fortran_results.hpp"
#include "cpu_blas/changed_argument.hpp"

namespace ksweep::plugin {
namespace {

void* address_of_member(const ksweep_operand& operand, int64_t member) {
  return static_cast<std::byte*>(operand.data) + bytes_to_member(operand, member);
}

}  // namespace

void RoutineCall::prepare(const BlasRoutine& routine, const CpuLibrary::Entry& entry, const Call& call,
                          BatchForm form) {
  entry_ = entry;
  form_ = form;
  members_ = form == BatchForm::single ? 1 : call.integer("batch");
  blas_.read(routine, call);
  takes_order_ = takes_order(routine);
  conjugated_.clear();
  if (!takes_order_) conjugated_ = blas_.make_column_major();
  set_arguments(call, 0);
}

bool RoutineCall::takes_order(const BlasRoutine& routine) {
  if (!entry_.is_fortran || !routine.facts.is_matrix_copy) return routine.has_matrix && !entry_.is_fortran;
  if (form_ == BatchForm::strided || form_ == BatchForm::pointers) return true;
  const auto [known, is_new] = takes_order_first_.try_emplace(entry_.address, true);
  if (is_new) known->second = takes_order_first(entry_.address);
  return known->second;
}

// A function that takes pointers takes groups of problems, with a list of each argument. The batch is its one group.
void RoutineCall::set_arguments(const Call& call, int64_t member) {
  const bool is_fortran = entry_.is_fortran;
  const bool is_grouped = form_ == BatchForm::pointers;
  member_ = member;
  call_.clear();
  pointer_lists_.clear();
  flag_count_ = 0;
  returned_ = blas_.result();
  const auto add_result = [&] { call_.add_pointer(address_of_member(*std::exchange(returned_, nullptr), member)); };
  const bool is_unusual = is_fortran && returned_ != nullptr && returns_unlike_c(blas_.routine(), entry_.address);
  if (is_unusual && is_complex(returned_->type)) add_result();
  is_widened_ = is_unusual && returned_ != nullptr;
  names_.assign(call_.count(), "result");

  if (takes_order_) add({"order", blas_.order()}, is_fortran);
  if (form_ == BatchForm::strided) {
    for (const auto& argument : with_strides(blas_.arguments())) add(argument, is_fortran);
  } else {
    for (const auto& argument : blas_.arguments()) add(argument, is_fortran || is_grouped);
  }
  if (is_grouped) add({"the number of groups", int64_t{1}}, is_fortran);
  if (is_grouped || form_ == BatchForm::strided) add({"batch", members_}, is_fortran || is_grouped);
  for (int i = 0; is_fortran && i < flag_count_; ++i) call_.add_integer(1);  // the lengths of Fortran's strings

  if (returned_ != nullptr && is_complex(returned_->type) && !is_fortran) add_result();
  ksweep_type result = returned_ == nullptr ? 0 : is_widened_ ? KSWEEP_TYPE_F64 : returned_->type;
  if (result == KSWEEP_TYPE_I64 && call.integer("N") <= INT32_MAX) result = KSWEEP_TYPE_I32;
  call_.finish(entry_.address, result);
}

// It is asked at its first case, so that if it crashes, that costs a case and not the backend.
bool RoutineCall::returns_unlike_c(const BlasRoutine& routine, void* function) {
  const auto [known, is_new] = is_unlike_c_.try_emplace(function, false);
  if (is_new && is_complex(returned_->type)) known->second = takes_result_first(function);
  if (is_new && returned_->type == KSWEEP_TYPE_F32) known->second = returns_double(routine, function);
  return known->second;
}

void RoutineCall::run(const Call& call) {
  for (const auto* vector : conjugated_) conjugate_vector(*vector, vector->data);
  for (int64_t member = 0; member < (form_ == BatchForm::loop ? members_ : 1); ++member) {
    if (member != member_) set_arguments(call, member);
    invoke(call);
  }
  for (const auto* vector : conjugated_) conjugate_vector(*vector, vector->data);
}

void RoutineCall::invoke(const Call& call) {
  call_.invoke();
  if (const auto place = call_.changed_argument()) throw changed_argument_error(names_.at(*place));
  if (returned_ == nullptr) return;
  void* result = address_of_member(*returned_, member_);
  if (returned_->type == KSWEEP_TYPE_I64) {
    *static_cast<int64_t*>(result) =
        entry_.is_fortran ? index_from_zero(call_.integer_result(), call) : call_.integer_result();
  } else if (is_widened_) {
    double value = 0;
    std::memcpy(&value, call_.result(), sizeof value);
    *static_cast<float*>(result) = static_cast<float>(value);
  } else {
    std::memcpy(result, call_.result(), element_size(returned_->type));
  }
}

void RoutineCall::add(const BlasArgument& argument, bool by_address) {
  std::visit([&](const auto& value) { add(value, by_address); }, argument.value);
  names_.push_back(argument.name);
}

void RoutineCall::add(BlasFlag flag, bool by_address) {
  ++flag_count_;
  add(int64_t{entry_.is_fortran || entry_.is_by_value ? letter_of(flag) : static_cast<int>(flag)}, by_address);
}

void RoutineCall::add(int64_t integer, bool by_address) {
  call_.add_integer(integer);
  if (by_address) call_.pass_by_address();
}

void RoutineCall::add(const BlasScalar& scalar, bool by_address) {
  call_.add_number(scalar.type, scalar.value);
  if (by_address || (is_complex(scalar.type) && !entry_.is_by_value)) call_.pass_by_address();
}

// rotmg's y1 is the one operand that CBLAS takes by value.
void RoutineCall::add(const ksweep_operand* operand, bool by_address) {
  if (form_ == BatchForm::pointers) {
    auto& list = pointer_lists_.emplace_back();
    for (int64_t member = 0; member < members_; ++member) list.push_back(address_of_member(*operand, member));
    return call_.add_pointer(list.data());
  }
  void* data = address_of_member(*operand, member_);
  if (by_address || operand->name != std::string_view("y1")) return call_.add_pointer(data);
  const bool is_single = operand->type == KSWEEP_TYPE_F32;
  call_.add_number(operand->type, is_single ? *static_cast<float*>(data) : *static_cast<double*>(data));
}

}  // namespace ksweep::plugin

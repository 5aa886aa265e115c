#include "cpu_blas/routine_call.hpp"

#include "common/element_size.hpp"
#include "common/fortran_results.hpp"
#include "cpu_blas/changed_argument.hpp"

namespace ksweep::plugin {

void RoutineCall::prepare(const BlasRoutine& routine, const CpuLibrary::Entry& entry, const Call& call) {
  is_fortran_ = entry.is_fortran;
  blas_.read(routine, call);
  const bool takes_order = routine.has_matrix && (!is_fortran_ || routine.family.ends_with("matcopy"));
  conjugated_.clear();
  if (!takes_order) conjugated_ = blas_.make_column_major();

  call_.clear();
  flag_count_ = 0;
  returned_ = blas_.result();
  const bool is_unusual = is_fortran_ && returned_ != nullptr && returns_unlike_c(routine, entry.address);
  if (is_unusual && is_complex(returned_->type)) call_.add_pointer(std::exchange(returned_, nullptr)->data);
  is_widened_ = is_unusual && returned_ != nullptr;
  if (takes_order) add(blas_.order());
  names_.assign(call_.count(), "order");
  for (const auto& argument : blas_.arguments()) {
    std::visit([&](const auto& value) { add(value); }, argument.value);
    names_.push_back(argument.name);
  }
  for (int i = 0; is_fortran_ && i < flag_count_; ++i) call_.add_integer(1);  // the lengths of Fortran's strings

  if (returned_ != nullptr && is_complex(returned_->type) && !is_fortran_)
    call_.add_pointer(std::exchange(returned_, nullptr)->data);
  ksweep_type result = returned_ == nullptr ? 0 : is_widened_ ? KSWEEP_TYPE_F64 : returned_->type;
  if (result == KSWEEP_TYPE_I64 && call.integer("N") <= INT32_MAX) result = KSWEEP_TYPE_I32;
  call_.finish(entry.address, result);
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
  call_.invoke();
  for (const auto* vector : conjugated_) conjugate_vector(*vector, vector->data);
  if (const auto place = call_.changed_argument()) throw changed_argument_error(names_.at(*place));
  if (returned_ == nullptr) return;
  if (returned_->type == KSWEEP_TYPE_I64) {
    *static_cast<int64_t*>(returned_->data) =
        is_fortran_ ? index_from_zero(call_.integer_result(), call) : call_.integer_result();
  } else if (is_widened_) {
    double value = 0;
    std::memcpy(&value, call_.result(), sizeof value);
    *static_cast<float*>(returned_->data) = static_cast<float>(value);
  } else {
    std::memcpy(returned_->data, call_.result(), element_size(returned_->type));
  }
}

void RoutineCall::add(BlasFlag flag) {
  ++flag_count_;
  add(int64_t{is_fortran_ ? letter_of(flag) : static_cast<int>(flag)});
}

void RoutineCall::add(int64_t integer) {
  call_.add_integer(integer);
  if (is_fortran_) call_.pass_by_address();
}

void RoutineCall::add(const BlasScalar& scalar) {
  call_.add_number(scalar.type, scalar.value);
  if (is_fortran_ || is_complex(scalar.type)) call_.pass_by_address();
}

// rotmg's y1 is the one operand that CBLAS takes by value.
void RoutineCall::add(const ksweep_operand* operand) {
  if (is_fortran_ || operand->name != std::string_view("y1")) return call_.add_pointer(operand->data);
  const bool is_single = operand->type == KSWEEP_TYPE_F32;
  call_.add_number(operand->type,
                   is_single ? *static_cast<float*>(operand->data) : *static_cast<double*>(operand->data));
}

}  // namespace ksweep::plugin

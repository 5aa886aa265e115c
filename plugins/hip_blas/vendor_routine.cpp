#include "hip_blas/vendor_routine.hpp"

#include <algorithm>

#include "common/element_size.hpp"

namespace ksweep::plugin {
namespace {

void conjugate_in_device_memory(const ksweep_operand& vector) {
  std::vector<std::byte> copy((vector.buffer_elements - vector.offset) * element_size(vector.type));
  check(hipMemcpy(copy.data(), HipDevice::address_of(vector), copy.size(), hipMemcpyDeviceToHost), "hipMemcpy");
  conjugate_vector(vector, copy.data());
  check(hipMemcpy(HipDevice::address_of(vector), copy.data(), copy.size(), hipMemcpyHostToDevice), "hipMemcpy");
}

}  // namespace

VendorRoutine::VendorRoutine(const Dialect& dialect, const BlasRoutine& standard)
    : routine(&standard), plain(dialect.symbol(standard.name)) {
  // Over cuBLAS, hipBLAS exports every batched function, but most only say that they are not supported.
  if (is_nvidia_platform && !dialect.is_cublas()) return;
  strided = dialect.symbol(standard.name + ending_of(BatchForm::strided));
  pointers = dialect.symbol(standard.name + ending_of(BatchForm::pointers));
}

std::string VendorRoutine::composition(const Call& call) const {
  auto loop = batches().composition(call);
  if (!is_complex(routine->type) || !routine->takes("x")) return loop;
  BlasCall blas;
  blas.read(*routine, call);
  if (blas.make_column_major().empty()) return loop;
  return (loop.empty() ? routine->name : loop) + ", with vectors conjugated on the host";
}

VendorRoutineCall::VendorRoutineCall(const Dialect& dialect)
    : dialect_(&dialect), set_pointer_mode_(dialect.function<int(void*, int)>("setPointerMode")) {}

void VendorRoutineCall::prepare(void* handle, const VendorRoutine& routine, const Call& call) {
  handle_ = handle;
  routine_ = &routine;
  form_ = routine.batches().form_for(call);
  members_ = call.integer("batch");
  blas_.read(*routine.routine, call);
  conjugated_ = blas_.make_column_major();
  const bool has_scalars_on_device = routine.routine->takes("param") || routine.routine->takes("a");
  if (const int status = set_pointer_mode_(handle, has_scalars_on_device ? 1 : 0))
    throw Error(KSWEEP_FAILED, dialect_->name_of("setPointerMode") + " failed", status);

  arguments_ = blas_.arguments();
  if (routine.routine->facts.has_gpu_output && dialect_->trmm_has_output())
    arguments_.insert(arguments_.end(), blas_.arguments().end() - 2, blas_.arguments().end());
  if (form_ == BatchForm::strided) arguments_ = with_strides(arguments_);
  if (form_ == BatchForm::pointers) list_members();
  indices_.resize(members_);
  set_arguments(0);
}

void VendorRoutineCall::list_members() {
  std::vector<int64_t> addresses;
  for (const auto& argument : arguments_) {
    const auto* operand = std::get_if<const ksweep_operand*>(&argument.value);
    for (int64_t i = 0; operand != nullptr && i < members_; ++i)
      addresses.push_back(reinterpret_cast<int64_t>(HipDevice::address_of(**operand) + bytes_to_member(**operand, i)));
  }
  pointers_.assign(addresses);
}

void VendorRoutineCall::set_arguments(int64_t member) {
  call_.clear();
  lists_passed_ = 0;
  call_.add_pointer(handle_);
  for (const auto& argument : arguments_) add(argument, member);
  const bool is_batched = form_ == BatchForm::strided || form_ == BatchForm::pointers;
  if (is_batched) call_.add_integer(members_);
  if (const auto* result = blas_.result(); result != nullptr && result->type == KSWEEP_TYPE_I64) {
    call_.add_pointer(&indices_[member]);
  } else if (result != nullptr) {
    call_.add_pointer(static_cast<std::byte*>(result->data) + bytes_to_member(*result, member));
  }
  call_.finish(!is_batched                   ? routine_->plain
               : form_ == BatchForm::strided ? routine_->strided
                                             : routine_->pointers,
               KSWEEP_TYPE_I32);
}

void VendorRoutineCall::add(const BlasArgument& argument, int64_t member) {
  if (const auto* flag = std::get_if<BlasFlag>(&argument.value)) {
    call_.add_integer(dialect_->code_of(*flag));
  } else if (const auto* integer = std::get_if<int64_t>(&argument.value)) {
    call_.add_integer(*integer);
  } else if (const auto* scalar = std::get_if<BlasScalar>(&argument.value)) {
    call_.add_number(scalar->type, scalar->value);
    call_.pass_by_address();
  } else if (form_ == BatchForm::pointers) {
    call_.add_pointer(pointers_.address() + members_ * lists_passed_++);
  } else {
    const ksweep_operand& operand = *std::get<const ksweep_operand*>(argument.value);
    call_.add_pointer(HipDevice::address_of(operand) + bytes_to_member(operand, member));
  }
}

void VendorRoutineCall::run(const Call& call) {
  std::ranges::fill(indices_, -1);
  for (const auto* vector : conjugated_) conjugate_in_device_memory(*vector);
  for (int64_t member = 0; member < (form_ == BatchForm::loop ? members_ : 1); ++member) {
    if (form_ == BatchForm::loop) set_arguments(member);
    invoke();
  }
  for (const auto* vector : conjugated_) conjugate_in_device_memory(*vector);
  const auto* result = blas_.result();
  if (result == nullptr || result->type != KSWEEP_TYPE_I64) return;
  for (int64_t member = 0; member < members_; ++member)
    static_cast<int64_t*>(result->data)[member] = index_from_zero(indices_[member], call);
}

void VendorRoutineCall::invoke() {
  call_.invoke();
  if (const auto status = static_cast<int>(call_.integer_result()))
    throw Error(KSWEEP_FAILED, dialect_->name_of(routine_->routine->name + ending_of(form_)) + " failed", status);
}

}  // namespace ksweep::plugin

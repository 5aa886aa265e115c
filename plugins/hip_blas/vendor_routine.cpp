#include "hip_blas/vendor_routine.hpp"

#include <algorithm>

#include "ksweep/element_type.hpp"

namespace ksweep::plugin {
namespace {

const std::byte* device_address(const ksweep_operand& operand, int64_t member) {
  return HipDevice::address_of(operand) + bytes_to_member(operand, member);
}

void conjugate_in_device_memory(const ksweep_operand& vector) {
  std::vector<std::byte> copy((vector.buffer_elements - vector.offset) * element_size(vector.type));
  check(hipMemcpy(copy.data(), HipDevice::address_of(vector), copy.size(), hipMemcpyDeviceToHost), "hipMemcpy");
  conjugate_vector(vector, copy.data());
  check(hipMemcpy(HipDevice::address_of(vector), copy.data(), copy.size(), hipMemcpyHostToDevice), "hipMemcpy");
}

}  // namespace

Convention convention_of(const Dialect& dialect) {
  Convention convention = dialect.is_cublas() ? conventions::cublas : conventions::hipblas;
  convention.has_output_matrix = dialect.trmm_has_output();
  return convention;
}

VendorRoutine::VendorRoutine(const Dialect& dialect, const Signature& standard)
    : BatchFunctions{dialect.symbol(standard.name)}, routine(&standard) {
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
  arguments_.read(convention_of(*dialect_), blas_, form_, members_);
  const bool has_scalars_on_device =
      routine.routine->takes(Parameter::Kind::rotation) || routine.routine->takes(Parameter::Kind::array);
  if (const int status = set_pointer_mode_(handle, has_scalars_on_device ? 1 : 0))
    throw Error(KSWEEP_FAILED, dialect_->name_of("setPointerMode") + " failed", status);

  if (form_ == BatchForm::pointers) list_members();
  indices_.resize(members_);
  bind(0);
}

void VendorRoutineCall::list_members() {
  std::vector<int64_t> addresses;
  for (const PassedArgument& argument : arguments_.arguments()) {
    for (int64_t i = 0; argument.kind == PassedArgument::Kind::member_list && i < members_; ++i)
      addresses.push_back(reinterpret_cast<int64_t>(device_address(*argument.operand, i)));
  }
  pointers_.assign(addresses);
}

const void* VendorRoutineCall::address_of(const PassedArgument& argument, int64_t member) {
  if (argument.kind == PassedArgument::Kind::handle) return handle_;
  if (argument.kind == PassedArgument::Kind::member_list) return pointers_.address() + members_ * lists_passed_++;
  const ksweep_operand& operand = *argument.operand;
  if (argument.kind != PassedArgument::Kind::result) return device_address(operand, member);
  if (operand.type == KSWEEP_TYPE_I64) return &indices_[member];
  return static_cast<std::byte*>(operand.data) + bytes_to_member(operand, member);
}

void VendorRoutineCall::bind(int64_t member) {
  lists_passed_ = 0;
  call_.bind(arguments_, member, routine_->function_for(form_), KSWEEP_TYPE_I32);
}

void VendorRoutineCall::run(const Call& call) {
  std::ranges::fill(indices_, -1);
  for (const auto* vector : arguments_.conjugated()) conjugate_in_device_memory(*vector);
  for (int64_t member = 0; member < (form_ == BatchForm::loop ? members_ : 1); ++member) {
    if (form_ == BatchForm::loop) bind(member);
    invoke();
  }
  for (const auto* vector : arguments_.conjugated()) conjugate_in_device_memory(*vector);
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

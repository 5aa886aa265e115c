#include "hip_blas/solver/solver_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "common/blas_batch.hpp"
#include "ksweep/element_type.hpp"

namespace ksweep::plugin {
namespace {

int64_t as_integer(const void* address) { return reinterpret_cast<int64_t>(address); }

// cudaDataType, which hipDataType copies.
int64_t data_code(ksweep_type type) {
  switch (type) {
    case KSWEEP_TYPE_F32: return 0;
    case KSWEEP_TYPE_F64: return 1;
    case KSWEEP_TYPE_C32: return 4;
    case KSWEEP_TYPE_C64: return 5;
    default: throw UnsupportedType(element_type(type), "a vendor's solver");
  }
}

int64_t x_rows(const Call& call) { return std::max<int64_t>(1, call.integer("N")); }
int64_t x_columns(const Call& call) { return call.integer(call.has("nrhs") ? "nrhs" : "N"); }

using ArgumentKind = SolverArgument::Kind;

bool takes(const BoundForm& form, ArgumentKind kind) {
  return std::ranges::any_of(form.steps, [&](const BoundForm::Step& step) {
    return std::ranges::count(step.arguments, kind, &SolverArgument::kind) > 0;
  });
}

std::byte* bytes_of(const DeviceTable& table) { return std::bit_cast<std::byte*>(table.address()); }

}  // namespace

// Only a form's first step has a workspace.
size_t SolverRun::plan(const BoundForm& form, bool is_one_batch, const Call& call) {
  form_ = &form;
  turns_ = is_one_batch ? 1 : call.integer("batch");
  lwork_ = bytes_ = host_bytes_ = 0;
  spoiled_.reset();
  // Even where one call serves a batch: cuSOLVER then writes one info, but hipSOLVER one for each member.
  if (takes(form, ArgumentKind::status) || statuses_.address() == nullptr)
    statuses_.assign(std::vector<int64_t>(call.integer("batch") / 2 + 1, 0));
  const BoundForm::Step& step = form.steps[0];
  is_planning_ = true;
  if (!step.query_arguments.empty()) invoke(step.query, arguments_of(step.query, step.query_arguments, call, 0));
  is_planning_ = false;
  if (lwork_ > INT32_MAX) throw Error(KSWEEP_FAILED, step.query.name + " gave a negative size");
  return bytes_ + lwork_ * form.lwork_unit;
}

void SolverRun::reserve_scratch(const Call& call) {
  const auto size = static_cast<int64_t>(element_size(form_->type));
  x_member_bytes_ = form_->form->result_of_x != nullptr ? x_rows(call) * x_columns(call) * size : 0;
  const int64_t bytes =
      takes(*form_, ArgumentKind::reals) ? call.integer("N") * size : x_member_bytes_ * call.integer("batch");
  constexpr int64_t nan_in_any_type = -1;
  if (bytes > 0) scratch_.assign(std::vector<int64_t>(bytes / sizeof(int64_t) + 1, nan_in_any_type));
  host_work_.assign(host_bytes_, std::byte{0xFF});
}

void SolverRun::list_members(const Call& call) {
  for (const SolverArgument& argument : form_->steps[0].arguments) {
    if (argument.kind != ArgumentKind::members) continue;
    const bool is_solution = argument.name == std::string_view(solver_arguments::X.name);
    std::vector<int64_t> addresses;
    for (int64_t member = 0; member < call.integer("batch"); ++member)
      addresses.push_back(as_integer(is_solution ? scratch_of(member) : address_of(argument.name, call, member)));
    pointers_[argument.name].assign(addresses);
  }
}

void SolverRun::prepare(const Call& call) {
  reserve_scratch(call);
  list_members(call);
  calls_.clear();
  for (int64_t turn = 0; turn < turns_; ++turn) {
    for (const auto& step : form_->steps) calls_.push_back(arguments_of(step.routine, step.arguments, call, turn));
  }
  static_cast<void>(hipGetLastError());  // what is left from here on is this call's
  if (SpoiledPart::exists(form_->form->spoils, call)) spoiled_.emplace(form_->form->spoils, call);
}

// A query comes before the operands have memory, and reads none.
std::byte* SolverRun::address_of(const char* operand, const Call& call, int64_t member) const {
  if (is_planning_) return bytes_of(statuses_);
  const ksweep_operand& found = call.operand(operand);
  return HipDevice::address_of(found) + bytes_to_member(found, member);
}

std::byte* SolverRun::scratch_of(int64_t member) const {
  return is_planning_ ? bytes_of(statuses_) : bytes_of(scratch_) + member * x_member_bytes_;
}

int64_t SolverRun::option_value(const SolverArgument& argument, const Call& call, bool is_nvidias) const {
  const ksweep_argument& option = call.argument(argument.name);
  if (option.kind == KSWEEP_OPTION_CHOICE) return code_of_word(argument.name, option.text, is_nvidias);
  if (argument.name == std::string_view("batch")) return option.integer / turns_;
  return argument.at_least != nullptr ? std::max(option.integer, call.integer(argument.at_least)) : option.integer;
}

int64_t SolverRun::value_of(const SolverArgument& argument, bool is_nvidias, const Call& call, int64_t turn) {
  using enum SolverArgument::Kind;
  // A query writes the sizes.
  const auto size = [&](int64_t& value) { return is_planning_ ? as_integer(&value) : value; };
  const ksweep_operand* provided = call.abi().workspace;
  switch (argument.kind) {
    case option: return option_value(argument, call, is_nvidias);
    case operand: return as_integer(address_of(argument.name, call, turn));
    case members: return as_integer(pointers_.at(argument.name).address() + turn);
    case null: break;
    case untransposed: return code_of_word("trans", "n", is_nvidias);
    case data_type: return data_code(form_->type);
    case default_params: return as_integer(libraries_->params());
    case jacobi_settings: return as_integer(libraries_->jacobi_settings());
    case workspace: return provided != nullptr ? as_integer(HipDevice::address_of(*provided)) : 0;
    case lwork: return size(lwork_);
    case workspace_bytes: return size(bytes_);
    case host_workspace: return as_integer(host_work_.data());
    case host_workspace_bytes: return size(host_bytes_);
    case solution:
    case reals: return as_integer(scratch_of(turn));
    case solution_rows: return x_rows(call);
    case status: return as_integer(bytes_of(statuses_) + turn * sizeof(int32_t));
    case host_status: return as_integer(&host_status_);
    case iterations: return as_integer(&iterations_);
  }
  return 0;
}

SolverRun::Arguments SolverRun::arguments_of(const SolverLibraries::Routine& routine,
                                             const std::vector<SolverArgument>& list, const Call& call, int64_t turn) {
  Arguments arguments{as_integer(libraries_->handle(routine))};
  for (const SolverArgument& argument : list) arguments.push_back(value_of(argument, routine.is_nvidias, call, turn));
  return arguments;
}

void SolverRun::invoke(const SolverLibraries::Routine& routine, const Arguments& arguments) {
  call_.clear();
  for (const int64_t argument : arguments) call_.add_integer(argument);
  call_.finish(routine.address, KSWEEP_TYPE_I32);
  host_status_ = 0;
  call_.invoke();
  if (const auto status = static_cast<int32_t>(call_.integer_result()); status != 0) {
    static_cast<void>(hipGetLastError());  // or the next call would report it
    throw Error(KSWEEP_FAILED, routine.name + " failed", status);
  }
  if (host_status_ != 0)
    throw Error(KSWEEP_FAILED, fmt::format("{} gave info {}", routine.name, static_cast<int32_t>(host_status_)));
}

void SolverRun::copy_result(const Call& call) {
  const char* name = form_->form->result_of_x;
  const size_t size = element_size(form_->type);
  for (int64_t member = 0; member < call.integer("batch") && call.integer("N") * x_columns(call) > 0; ++member) {
    check(hipMemcpy2DAsync(address_of(name, call, member), call.operand(name).strides[1] * size, scratch_of(member),
                           x_rows(call) * size, x_rows(call) * size, x_columns(call), hipMemcpyDeviceToDevice, nullptr),
          "hipMemcpy2DAsync");
  }
}

void SolverRun::run(const Call& call) {
  for (size_t i = 0; i < calls_.size(); ++i) invoke(form_->steps[i % form_->steps.size()].routine, calls_[i]);
  if (form_->form->result_of_x != nullptr) copy_result(call);
}

// cuSOLVER's sygvj gives i for a minor of B that is not definite and N + 1 for no convergence: LAPACK's ranges,
// exchanged.
void SolverRun::renumber_jacobi_info(const Call& call) {
  const auto order = static_cast<int32_t>(call.integer("N"));
  for (int64_t member = 0; member < call.integer("batch"); ++member) {
    int32_t info = 0;
    check(hipMemcpy(&info, address_of("info", call, member), sizeof info, hipMemcpyDeviceToHost), "hipMemcpy");
    if (info <= 0 || info > order + 1) continue;
    info += info <= order ? order : -order;
    check(hipMemcpy(address_of("info", call, member), &info, sizeof info, hipMemcpyHostToDevice), "hipMemcpy");
  }
}

void SolverRun::finish(const Call& call) {
  check(hipDeviceSynchronize(), "hipDeviceSynchronize");
  // Otherwise the next call, of whatever function, would be blamed.
  if (const hipError_t left = hipGetLastError(); left != hipSuccess)
    throw Error(KSWEEP_FAILED, fmt::format("it reported success, but left the error {} behind", hipGetErrorName(left)));
  if (takes(*form_, ArgumentKind::jacobi_settings) && call.has("itype") && is_nvidia_platform)
    renumber_jacobi_info(call);
  if (spoiled_) spoiled_->restore();
  if (!takes(*form_, ArgumentKind::status)) return;
  std::vector<int32_t> statuses(call.integer("batch"));
  check(hipMemcpy(statuses.data(), statuses_.address(), statuses.size() * sizeof(int32_t), hipMemcpyDeviceToHost),
        "hipMemcpy");
  for (const int32_t status : statuses) {
    if (status != 0)
      throw Error(KSWEEP_FAILED, fmt::format("{} gave info {}", form_->steps.back().routine.name, status));
  }
}

}  // namespace ksweep::plugin

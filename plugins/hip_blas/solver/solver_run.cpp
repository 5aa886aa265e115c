#include "hip_blas/solver/solver_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "common/element_size.hpp"
#include "common/lapack/solver_call.hpp"

namespace ksweep::plugin {
namespace {

int64_t as_integer(const void* address) { return reinterpret_cast<int64_t>(address); }

// cudaDataType, which hipDataType copies.
int64_t data_code(ksweep_type type) {
  return (is_complex(type) ? 4 : 0) + (real_type(type) == KSWEEP_TYPE_F64 ? 1 : 0);
}

int64_t x_rows(const Call& call) { return std::max<int64_t>(1, call.integer("N")); }
int64_t x_columns(const Call& call) { return call.integer(call.has("nrhs") ? "nrhs" : "N"); }

bool takes(const BoundForm& form, std::string_view word) {
  return std::ranges::any_of(form.steps,
                             [&](const auto& step) { return std::ranges::count(step.arguments, word) > 0; });
}

}  // namespace

// Only a form's first step has a workspace.
size_t SolverRun::plan(const BoundForm& form, bool is_one_batch, const Call& call) {
  form_ = &form;
  turns_ = is_one_batch ? 1 : call.integer("batch");
  lwork_ = bytes_ = host_bytes_ = 0;
  spoiled_.reset();
  // Even where one call serves a batch: cuSOLVER then writes one info, but hipSOLVER one for each member.
  if (takes(form, "status") || statuses_.address() == nullptr)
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
  const int64_t bytes = takes(*form_, "rwork") ? call.integer("N") * size : x_member_bytes_ * call.integer("batch");
  constexpr int64_t nan_in_any_type = -1;
  if (bytes > 0) scratch_.assign(std::vector<int64_t>(bytes / sizeof(int64_t) + 1, nan_in_any_type));
  host_work_.assign(host_bytes_, std::byte{0xFF});
}

void SolverRun::list_members(const Call& call) {
  for (const std::string& word : form_->steps[0].arguments) {
    if (!word.ends_with("[]")) continue;
    std::vector<int64_t> addresses;
    for (int64_t member = 0; member < call.integer("batch"); ++member)
      addresses.push_back(as_integer(address_of(word.substr(0, word.size() - 2), call, member)));
    pointers_[word].assign(addresses);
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
std::byte* SolverRun::address_of(const std::string& operand, const Call& call, int64_t member) {
  const auto bytes_of = [](const DeviceTable& table) { return std::bit_cast<std::byte*>(table.address()); };
  if (is_planning_) return bytes_of(statuses_);
  if (operand == "status") return bytes_of(statuses_) + member * sizeof(int32_t);
  if (operand == "X" || operand == "rwork") return bytes_of(scratch_) + member * x_member_bytes_;
  if (operand == "work")
    return call.abi().workspace != nullptr ? HipDevice::address_of(*call.abi().workspace) : nullptr;
  const ksweep_operand& found = call.operand(operand.c_str());
  return HipDevice::address_of(found) + member_bytes(found, member);
}

int64_t SolverRun::option_value(const std::string& word, const Call& call, bool is_nvidias) const {
  if (word == "batch") return call.integer("batch") / turns_;
  const ksweep_argument& option = call.argument(word.c_str());
  return option.kind == KSWEEP_OPTION_CHOICE ? code_of_word(word, option.text, is_nvidias) : option.integer;
}

int64_t SolverRun::value_of(const std::string& word, const SolverLibraries::Routine& routine, const Call& call,
                            int64_t turn) {
  if (call.has(word.c_str())) return option_value(word, call, routine.is_nvidias);
  if (const size_t bar = word.find('|'); bar != std::string::npos)
    return std::max(call.integer(word.substr(0, bar).c_str()), call.integer(word.substr(bar + 1).c_str()));
  if (word.ends_with("[]")) return as_integer(pointers_.at(word).address() + turn);
  if (word == "params") return as_integer(libraries_->params());
  if (word == "jacobi") return as_integer(libraries_->jacobi_settings());
  const std::initializer_list<std::pair<std::string_view, int64_t>> others{
      {"null", 0},
      {"untransposed", code_of_word("trans", "n", routine.is_nvidias)},
      {"type", data_code(form_->type)},
      {"ldX", x_rows(call)},
      {"lwork", lwork_},
      {"&lwork", as_integer(&lwork_)},
      {"bytes", bytes_},
      {"&bytes", as_integer(&bytes_)},
      {"hostbytes", host_bytes_},
      {"&hostbytes", as_integer(&host_bytes_)},
      {"hostwork", as_integer(host_work_.data())},
      {"hoststatus", as_integer(&host_status_)},
      {"iterations", as_integer(&iterations_)}};
  for (const auto& [name, value] : others) {
    if (word == name) return value;
  }
  return as_integer(address_of(word, call, turn));
}

SolverRun::Arguments SolverRun::arguments_of(const SolverLibraries::Routine& routine,
                                             const std::vector<std::string>& words, const Call& call, int64_t turn) {
  Arguments arguments{as_integer(libraries_->handle(routine))};
  for (const std::string& word : words) arguments.push_back(value_of(word, routine, call, turn));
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
    check(hipMemcpy2DAsync(address_of(name, call, member), call.operand(name).strides[1] * size,
                           address_of("X", call, member), x_rows(call) * size, x_rows(call) * size, x_columns(call),
                           hipMemcpyDeviceToDevice, nullptr),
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
  if (takes(*form_, "jacobi") && call.has("itype") && is_nvidia_platform) renumber_jacobi_info(call);
  if (spoiled_) spoiled_->restore();
  if (!takes(*form_, "status")) return;
  std::vector<int32_t> statuses(call.integer("batch"));
  check(hipMemcpy(statuses.data(), statuses_.address(), statuses.size() * sizeof(int32_t), hipMemcpyDeviceToHost),
        "hipMemcpy");
  for (const int32_t status : statuses) {
    if (status != 0)
      throw Error(KSWEEP_FAILED, fmt::format("{} gave info {}", form_->steps.back().routine.name, status));
  }
}

}  // namespace ksweep::plugin

#include "hip_blas/solver/solver_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>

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

// Of U or V in gesvdj, which has `length` rows. Its batched form, for small matrices, has no thin vectors.
int64_t vector_count(const Call& call, int64_t length) {
  const bool is_full = call.text("left_svect") == "all" || length <= 32;
  return is_full ? length : std::min(call.integer("M"), call.integer("N"));
}

int64_t x_columns(const Call& call) {
  return call.has("left_svect") ? vector_count(call, call.integer("N")) : call.integer(call.has("nrhs") ? "nrhs" : "N");
}

void copy_columns(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t bytes, size_t columns) {
  if (bytes * columns == 0) return;
  check(hipMemcpy2DAsync(to, to_pitch, from, from_pitch, bytes, columns, hipMemcpyDeviceToDevice, nullptr),
        "hipMemcpy2DAsync");
}

void download(void* to, const void* from, size_t bytes) {
  if (bytes > 0) check(hipMemcpy(to, from, bytes, hipMemcpyDeviceToHost), "hipMemcpy");
}

void upload(void* to, const void* from, size_t bytes) {
  if (bytes > 0) check(hipMemcpy(to, from, bytes, hipMemcpyHostToDevice), "hipMemcpy");
}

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
  host_counts_.assign(call.integer("batch"), 0);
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
  if (!takes(*form_, ArgumentKind::spare_vectors) || call.text("left_svect") != "none") return;
  spare_member_bytes_ = std::max(call.integer("ldu"), call.integer("M")) * vector_count(call, call.integer("M")) * size;
  spare_.assign(
      std::vector<int64_t>(spare_member_bytes_ * call.integer("batch") / sizeof(int64_t) + 1, nan_in_any_type));
}

void SolverRun::widen_pivots(const Call& call) {
  std::vector<int64_t> wide;
  std::vector<int32_t> narrow(call.integer("N"));
  for (int64_t member = 0; member < call.integer("batch"); ++member) {
    download(narrow.data(), address_of("ipiv", call, member), narrow.size() * sizeof(int32_t));
    wide.insert(wide.end(), narrow.begin(), narrow.end());
  }
  wide.push_back(0);  // so that even no pivots have an address
  spare_member_bytes_ = static_cast<int64_t>(narrow.size() * sizeof(int64_t));
  spare_.assign(wide);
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
  if (takes(*form_, ArgumentKind::wide_pivots)) widen_pivots(call);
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
    case computed: return argument.compute(call, is_nvidias);
    case data_type: return data_code(form_->type);
    case default_params: return as_integer(libraries_->params());
    case jacobi_settings: return as_integer(libraries_->jacobi_settings(argument.name, call));
    case workspace: return provided != nullptr ? as_integer(HipDevice::address_of(*provided)) : 0;
    case lwork: return size(lwork_);
    case workspace_bytes: return size(bytes_);
    case host_workspace: return as_integer(host_work_.data());
    case host_workspace_bytes: return size(host_bytes_);
    case solution:
    case reals: return as_integer(scratch_of(turn));
    case solution_rows: return x_rows(call);
    case spare_vectors:
      if (call.text("left_svect") != "none") return as_integer(address_of(argument.name, call, turn));
      [[fallthrough]];
    case wide_pivots:
      return as_integer(is_planning_ ? bytes_of(statuses_) : bytes_of(spare_) + turn * spare_member_bytes_);
    case iterations:
    case host_count: return as_integer(&host_counts_[turn]);
    // An unblocked routine may have an info where the blocked one has none. A solve must not clear its factorisation's.
    case status:
      if (form_->steps.size() == 1 && ksweep_find_operand(&call.abi(), "info") != nullptr)
        return as_integer(address_of("info", call, turn));
      return as_integer(bytes_of(statuses_) + turn * sizeof(int32_t));
    case host_status: return as_integer(&host_status_);
  }
  return 0;
}

SolverRun::Arguments SolverRun::arguments_of(const SolverLibraries::Routine& routine,
                                             const std::vector<SolverArgument>& list, const Call& call, int64_t turn) {
  Arguments arguments{as_integer(libraries_->handle(routine))};
  for (const SolverArgument& argument : list) {
    if (argument.kind == ArgumentKind::option && call.argument(argument.name).kind == KSWEEP_OPTION_REAL) {
      arguments.emplace_back(call.real(argument.name));
    } else {
      arguments.emplace_back(value_of(argument, routine.is_nvidias, call, turn));
    }
  }
  return arguments;
}

void SolverRun::invoke(const SolverLibraries::Routine& routine, const Arguments& arguments) {
  call_.clear();
  for (const auto& argument : arguments) {
    const auto* real = std::get_if<double>(&argument);
    real != nullptr ? call_.add_number(real_type(form_->type), *real) : call_.add_integer(std::get<int64_t>(argument));
  }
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
  for (int64_t member = 0; member < call.integer("batch"); ++member) {
    copy_columns(address_of(name, call, member), call.operand(name).strides[1] * size, scratch_of(member),
                 x_rows(call) * size, call.integer("N") * size, x_columns(call));
  }
}

// From A to Z.
void SolverRun::copy_vectors(const Call& call) {
  const size_t size = element_size(form_->type);
  for (int64_t member = 0; member < call.integer("batch"); ++member) {
    const int64_t count =
        std::clamp<int64_t>(static_cast<int32_t>(host_counts_[member]), 0, call.operand("Z").extents[1]);
    copy_columns(address_of("Z", call, member), call.integer("ldz") * size, address_of("A", call, member),
                 call.integer("lda") * size, call.integer("N") * size, count);
  }
}

void SolverRun::run(const Call& call) {
  for (size_t i = 0; i < calls_.size(); ++i) invoke(form_->steps[i % form_->steps.size()].routine, calls_[i]);
  if (form_->form->result_of_x != nullptr && !call.has("right_svect")) copy_result(call);
}

// From X to V.
void SolverRun::store_adjoint(const Call& call) {
  const size_t size = element_size(form_->type);
  const int64_t count = call.operand("V").extents[0];
  const int64_t length = call.integer("N");
  if (count * length == 0) return;
  std::vector<std::byte> from(x_member_bytes_);
  std::vector<std::byte> to((call.integer("ldv") * (length - 1) + count) * size);
  for (int64_t member = 0; member < call.integer("batch"); ++member) {
    download(from.data(), scratch_of(member), from.size());
    download(to.data(), address_of("V", call, member), to.size());
    for (int64_t j = 0; j < length; ++j) {
      for (int64_t i = 0; i < count; ++i) {
        std::byte* element = &to[(i + j * call.integer("ldv")) * size];
        std::memcpy(element, &from[(j + i * length) * size], size);
        if (is_complex(form_->type)) element[size - 1] ^= std::byte{0x80};  // the sign of the imaginary part
      }
    }
    upload(address_of("V", call, member), to.data(), to.size());
  }
}

// LAPACK's ifail lists the vectors that did not converge. The libraries say that only in info.
void SolverRun::store_counts(const Call& call, const char* operand) {
  const ksweep_operand* failures = ksweep_find_operand(&call.abi(), "ifail");
  const std::vector<int32_t> none(failures != nullptr ? failures->extents[0] : 0);
  for (int64_t member = 0; member < call.integer("batch"); ++member) {
    upload(address_of(operand, call, member), &host_counts_[member], sizeof(int32_t));
    if (!none.empty()) upload(address_of("ifail", call, member), none.data(), none.size() * sizeof(int32_t));
  }
}

// cuSOLVER's sygvj gives i for a minor of B that is not definite and N + 1 for no convergence: LAPACK's ranges,
// exchanged.
void SolverRun::renumber_jacobi_info(const Call& call) {
  const auto order = static_cast<int32_t>(call.integer("N"));
  for (int64_t member = 0; member < call.integer("batch"); ++member) {
    int32_t info = 0;
    download(&info, address_of("info", call, member), sizeof info);
    if (info <= 0 || info > order + 1) continue;
    info += info <= order ? order : -order;
    upload(address_of("info", call, member), &info, sizeof info);
  }
}

void SolverRun::finish(const Call& call) {
  check(hipDeviceSynchronize(), "hipDeviceSynchronize");
  // Otherwise the next call, of whatever function, would be blamed.
  if (const hipError_t left = hipGetLastError(); left != hipSuccess)
    throw Error(KSWEEP_FAILED, fmt::format("it reported success, but left the error {} behind", hipGetErrorName(left)));
  if (takes(*form_, ArgumentKind::jacobi_settings) && call.has("itype") && is_nvidia_platform)
    renumber_jacobi_info(call);
  // A caller of the library would take these results as they are, so moving them is not timed.
  if (takes(*form_, ArgumentKind::spare_vectors)) store_adjoint(call);
  if (takes(*form_, ArgumentKind::host_count)) {
    store_counts(call, "nev");
    if (call.text("evect") == "vectors") copy_vectors(call);
  }
  if (ksweep_find_operand(&call.abi(), "iter") != nullptr) store_counts(call, "iter");
  if (spoiled_) spoiled_->restore();
  if (!takes(*form_, ArgumentKind::status)) return;
  std::vector<int32_t> statuses(call.integer("batch"));
  download(statuses.data(), statuses_.address(), statuses.size() * sizeof(int32_t));
  for (const int32_t status : statuses) {
    if (status != 0)
      throw Error(KSWEEP_FAILED, fmt::format("{} gave info {}", form_->steps.back().routine.name, status));
  }
}

}  // namespace ksweep::plugin

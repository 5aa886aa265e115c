#include "cpu_blas/lapack/lapack_call.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

#include <algorithm>
#include <memory>
#include <numeric>
#include <utility>

#include "common/blas_batch.hpp"
#include "cpu_blas/illegal_argument.hpp"
#include "cpu_blas/lapack/selectors.hpp"
#include "signatures/parameters.hpp"

namespace ksweep::plugin {
namespace {

std::byte* member_data(const ksweep_operand& operand, int64_t member) {
  return static_cast<std::byte*>(operand.data) + bytes_to_member(operand, member);
}

void copy_matrix(const ksweep_operand& from, const ksweep_operand& to, int64_t member) {
  const auto bytes = static_cast<int64_t>(element_size(from.type));
  for (int64_t j = 0; j < from.extents[1]; ++j) {
    std::memcpy(member_data(to, member) + j * to.strides[1] * bytes,
                member_data(from, member) + j * from.strides[1] * bytes, from.extents[0] * bytes);
  }
}

// What a query gets for the caller's matrices and vectors. It must leave them alone, so a write here is a crash. Some
// queries read a vector.
const void* read_only_memory() {
  constexpr size_t bytes = size_t{32} << 20U;
  static const void* zeros = mmap(nullptr, bytes, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (zeros == MAP_FAILED) throw std::bad_alloc();
  return zeros;
}

// Then A is copied to C, and the routine works there.
bool is_out_of_place(const LapackEntry& entry) {
  return entry.function != entry.routine && entry.function->takes("C") && !entry.routine->takes("C");
}

bool has_integers(const PassedArgument& argument) {
  return argument.operand != nullptr && argument.operand->type == KSWEEP_TYPE_I32;
}

int64_t no_elements(const Call& /*call*/) { return 0; }
int64_t one_for_each_row(const Call& call) { return call.integer("N"); }

}  // namespace

// Pivots that the function lacks become memory of our own, in which they exchange no rows.
void LapackCall::adapt_parameters() {
  called_ = *entry_.routine;
  parameters_.assign(called_.parameters.begin(), called_.parameters.end());
  if (is_lapacke(entry_.interface)) parameters_ = lapacke_parameters(called_, lapacke_form(entry_.interface));
  for (Parameter& parameter : parameters_) {
    const std::string_view name = parameter.name;
    if (name == "A" && is_out_of_place(entry_)) parameter = parameters::C;
    if (name == "lda" && is_out_of_place(entry_)) parameter = parameters::ldc;
    if (name == "ipiv" && !entry_.function->takes(name))
      parameter = {.name = "ipiv", .kind = Parameter::Kind::scratch, .size = no_elements};
    if (name == "abstol" && !entry_.function->takes(name))  // 0 in any type
      parameter = {.name = "abstol", .kind = Parameter::Kind::scratch_size, .size = no_elements};
    if (name == "ifail" && !entry_.function->takes(name))
      parameter = {"ifail", Parameter::Kind::scratch, Parameter::Element::integer, {}, one_for_each_row};
  }
  called_.parameters = parameters_;
}

void LapackCall::read_sizes(const LapackEntry& entry, const Call& call) {
  if (std::exchange(entry_, entry) != entry) adapt_parameters();
  sizes_.read_documented(called_, call);
  for (size_t i = 0; is_row_major(entry.interface) && i < parameters_.size(); ++i) {
    if (parameters_[i].is_matrix()) by_rows_[i].plan(*entry.routine, parameters_[i], call);
  }
  if (is_lapacke(entry.interface) && called_.has_matrix)
    sizes_[0] = is_row_major(entry.interface) ? lapacke_row_major : lapacke_column_major;
}

void LapackCall::outline(const LapackEntry& entry, const Call& call, bool asks) {
  read_sizes(entry, call);
  if (asks && sizes_.needs_query()) ask_for_sizes(call);
  read_arguments(call);
}

size_t LapackCall::plan(const LapackEntry& entry, const Call& call) {
  read_sizes(entry, call);
  if (sizes_.needs_query()) ask_for_sizes(call);
  const auto first = std::ranges::find_if(parameters_, [](const Parameter& parameter) {
    return parameter.kind == Parameter::Kind::scratch && parameter.size != no_elements;
  });
  return first == parameters_.end() ? 0 : scratch_bytes(first - parameters_.begin());
}

void LapackCall::read_arguments(const Call& call) {
  const Convention& convention = is_lapacke(entry_.interface)                    ? conventions::lapacke
                                 : entry_.interface == LibraryInterface::fortran ? conventions::fortran
                                                                                 : conventions::lowercase_fortran;
  slots_.assign(parameters_.size(), {});
  arguments_.read(convention, called_, call, sizes_.all());
  for (size_t i = 0; is_row_major(entry_.interface) && i < parameters_.size(); ++i) {
    if (parameters_[i].kind == Parameter::Kind::matrix) arguments_.replace(i + 1, by_rows_[i].leading_dimension());
  }
}

// The answers are in the first element of each workspace.
void LapackCall::ask_for_sizes(const Call& call) {
  is_query_ = true;
  info_ = result_ = nullptr;
  read_arguments(call);
  invoke(0);
  for (size_t i = 0; i < parameters_.size(); ++i) {
    if (!sizes_.is_asked(i)) continue;
    const ElementType& type = element_type(called_.type_of(parameters_[i]));
    const double length = type.is_integer ? static_cast<double>(integer_in(slots_[i])) : type.read(&slots_[i]).real();
    if (!(length >= 0 && length < (has_wide_integers_ ? 0x1p56 : 0x1p31)))
      throw Error(KSWEEP_FAILED, fmt::format("its query asks for {} elements of {}", length, parameters_[i].name), -1);
    sizes_.take_answer(i, static_cast<int64_t>(length), call);
  }
}

size_t LapackCall::scratch_bytes(size_t place) const {
  const ksweep_type type = called_.type_of(parameters_[place]);
  return sizes_[place] * element_size(type == KSWEEP_TYPE_I32 && has_wide_integers_ ? KSWEEP_TYPE_I64 : type);
}

int64_t LapackCall::integer_in(const Slot& slot) const {
  return has_wide_integers_ ? slot.words[0] : static_cast<int32_t>(slot.words[0]);
}

// The host may fill its workspace with a single byte in place of NaN, and the others then get that too.
void LapackCall::take_scratch(const Call& call) {
  const ksweep_operand* hosts = call.abi().workspace;
  const auto* start = static_cast<const std::byte*>(hosts != nullptr ? hosts->data : nullptr);
  const bool is_uniform = start != nullptr && std::count(start, start + sizeof(float), *start) == sizeof(float);
  scratch_.assign(parameters_.size(), nullptr);
  with_margin_.clear();
  bool is_first = true;
  for (size_t i = 0; i < parameters_.size(); ++i) {
    if (parameters_[i].kind != Parameter::Kind::scratch) continue;
    if (parameters_[i].size == no_elements) {
      unmoved_rows_.resize(call.integer("N"));
      std::iota(unmoved_rows_.begin(), unmoved_rows_.end(), 1);
      scratch_[i] = unmoved_rows_.data();
      if (has_wide_integers_) scratch_[i] = widened_[i].copy_of(unmoved_rows_, false, guards_start_);
    } else if (std::exchange(is_first, false) && (start != nullptr || called_.description == nullptr)) {
      scratch_[i] = start;
    } else {
      const std::byte contents = is_uniform ? *start : GuardedScratch::filler;
      const bool has_margin = scratch_bytes(i) == 0 || call.text("guard") == "none";
      scratch_[i] = has_margin ? guarded_[i].take_with_margin(scratch_bytes(i), contents)
                               : guarded_[i].take(scratch_bytes(i), guards_start_, contents);
      if (has_margin) with_margin_.push_back(i);
    }
  }
}

void LapackCall::prepare(const Call& call) {
  is_query_ = false;
  is_first_run_ = true;
  guards_start_ = call.text("guard") == "start";
  members_ = call.integer("batch");
  order_ = called_.takes(Parameter::Kind::second_half) ? call.integer("N") : 0;
  info_ = entry_.routine->takes(Parameter::Kind::info) ? &call.operand("info") : nullptr;
  result_ = called_.result_type() != 0 ? &call.operand("result") : nullptr;
  copied_from_ = is_out_of_place(entry_) ? &call.operand("A") : nullptr;
  copied_to_ = copied_from_ != nullptr ? &call.operand("C") : nullptr;
  take_scratch(call);
  read_arguments(call);
}

// A query gets a slot in place of each workspace and each single number. It may write to its outputs of integers, as
// MKL does when it converts their width, and to row-major matrices, which LAPACKE may transpose there and back.
const void* LapackCall::address_of(const PassedArgument& argument, int64_t member) {
  const size_t place = &argument - arguments_.arguments().data();
  const ksweep_operand* operand = argument.operand;
  const Parameter::Kind kind = parameters_[place].kind;
  if (kind == Parameter::Kind::selector || kind == Parameter::Kind::pencil_selector)
    return selector_for(kind, called_.type);
  if (is_query_) {
    if (has_integers(argument) && operand->access != KSWEEP_READ && kind != Parameter::Kind::info)
      return guarded_[place].take(sizeof(int64_t) * std::max<int64_t>(1, operand->extents[0]), false, std::byte{});
    if (is_row_major(entry_.interface) && parameters_[place].is_matrix())
      return by_rows_[place].copy_of(nullptr, false);
    const bool is_small =
        operand == nullptr || kind == Parameter::Kind::second_half || kind == Parameter::Kind::info ||
        (called_.description != nullptr && kind == Parameter::Kind::array && operand->extents[0] == 1);
    return is_small ? &slots_[place] : read_only_memory();
  }
  if (operand == nullptr) return scratch_[place] != nullptr ? scratch_[place] : &slots_[place];
  std::byte* data = member_data(*operand, member);
  if (kind == Parameter::Kind::second_half) return data + order_ * element_size(operand->type);
  if (is_row_major(entry_.interface) && parameters_[place].is_matrix())
    return by_rows_[place].copy_of(data, guards_start_);
  if (!has_wide_integers_ || !has_integers(argument)) return data;
  const std::span narrow(reinterpret_cast<int32_t*>(data), operand->extents[0]);
  return widened_[place].copy_of(narrow, operand->access == KSWEEP_WRITE, guards_start_);
}

void LapackCall::copy_back() {
  for (size_t i = 0; i < parameters_.size(); ++i) {
    const PassedArgument& argument = arguments_.arguments()[i];
    if (has_wide_integers_ && has_integers(argument)) widened_[i].copy_back(argument.operand->name);
    if (is_row_major(entry_.interface) && parameters_[i].is_matrix()) by_rows_[i].copy_back();
  }
  for (const size_t i : with_margin_) {
    if (guarded_[i].has_written_margin())
      throw Error(KSWEEP_STRAY_WRITE,
                  fmt::format("it wrote past the end of {}, whose length is {}", parameters_[i].name, sizes_[i]));
  }
}

// LAPACKE returns info, and counts its layout among the arguments.
void LapackCall::take_returned(int64_t member) {
  if (result_ != nullptr) {
    std::memcpy(member_data(*result_, member), call_.result(), element_size(result_->type));
    return;
  }
  auto* stored = info_ != nullptr ? reinterpret_cast<int32_t*>(member_data(*info_, member)) : nullptr;
  int64_t info = 0;
  if (is_lapacke(entry_.interface)) {
    info = static_cast<int32_t>(call_.integer_result());
    if (stored != nullptr) *stored = static_cast<int32_t>(info);
  } else if (parameters_.back().kind == Parameter::Kind::info || parameters_.back().kind == Parameter::Kind::status) {
    info = stored != nullptr ? *stored : integer_in(slots_.back());
  }
  if (info < 0 && info >= -std::ssize(parameters_))
    throw Error(KSWEEP_FAILED, fmt::format("info names the argument {}", parameters_[-info - 1].name), info);
  if (info != 0 && stored == nullptr) throw Error(KSWEEP_FAILED, "its info is not 0", info);
}

void LapackCall::invoke(int64_t member) {
  const bool returns_info = is_lapacke(entry_.interface) && result_ == nullptr;
  call_.bind(arguments_, member, entry_.address, returns_info ? KSWEEP_TYPE_I32 : called_.result_type());
  is_query_ || std::exchange(is_first_run_, false) ? call_.invoke_on_stack_of(harmful_stack_word) : call_.invoke();
  if (!is_query_) copy_back();
  call_.require_unchanged_arguments();
  take_returned(member);
}

void LapackCall::run_illegally(const Call& call) {
  require_refusal(call, called_, arguments_, [&](char /*stale_letter*/) -> int64_t {
    try {
      invoke(0);
    } catch (const Error& error) {
      if (error.vendor_code() == 0) throw;
      return error.vendor_code();
    }
    return 0;
  });
}

void LapackCall::run(const Call& call) {
  // Not in `prepare`, when the operands need not hold their inputs.
  const bool looks_for_nan = is_lapacke(entry_.interface) && lapacke_form(entry_.interface) == LapackeForm::plain;
  looks_for_nan ? ignored_.find(*entry_.function, call) : ignored_.clear();
  ignored_.hide();
  const auto restore = [](const IgnoredElements* ignored) { ignored->restore(); };
  const std::unique_ptr<const IgnoredElements, decltype(restore)> hidden(&ignored_, restore);
  for (int64_t member = 0; member < members_; ++member) {
    if (copied_from_ != nullptr) copy_matrix(*copied_from_, *copied_to_, member);
    invoke(member);
  }
}

}  // namespace ksweep::plugin

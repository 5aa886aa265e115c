#include "cpu_blas/lapack/lapack_call.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "common/blas_batch.hpp"
#include "cpu_blas/interfaces.hpp"
#include "signatures/parameters.hpp"

namespace ksweep::plugin {
namespace {

constexpr int64_t size_to_ask = -1;  // also what makes a call a query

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

// What a query gets for the caller's matrices and vectors. It must leave them alone, so a write here is a crash.
const void* read_only_memory() {
  alignas(64) static constexpr std::array<std::byte, 4096> zeros{};
  return zeros.data();
}

// Then A is copied to C, and the routine works there.
bool is_out_of_place(const LapackEntry& entry) {
  return entry.function != entry.routine && entry.function->takes("C") && !entry.routine->takes("C");
}

bool has_integers(const PassedArgument& argument) {
  return argument.operand != nullptr && argument.operand->type == KSWEEP_TYPE_I32;
}

}  // namespace

// Pivots that the function lacks become memory of our own, in which they exchange no rows.
void LapackCall::adapt_parameters() {
  called_ = *entry_->routine;
  if (entry_->function == entry_->routine) return;
  renamed_.assign(called_.parameters.begin(), called_.parameters.end());
  for (Parameter& parameter : renamed_) {
    const std::string_view name = parameter.name;
    if (name == "A" && is_out_of_place(*entry_)) parameter = parameters::C;
    if (name == "lda" && is_out_of_place(*entry_)) parameter = parameters::ldc;
    if (name == "ipiv" && !entry_->function->takes(name)) parameter.kind = Parameter::Kind::scratch;
  }
  called_.parameters = renamed_;
}

size_t LapackCall::plan(const LapackEntry& entry, const Call& call) {
  if (std::exchange(entry_, &entry) != &entry) adapt_parameters();
  const bool is_lowercase = interface_of(call, LibraryInterface::fortran) == LibraryInterface::lowercase_fortran;
  convention_ = is_lowercase ? &conventions::lowercase_fortran : &conventions::fortran;
  sizes_.assign(called_.parameters.size(), 0);
  bool must_ask = false;
  for (size_t i = 0; i < sizes_.size(); ++i) {
    const Parameter& parameter = entry.routine->parameters[i];
    if (parameter.kind != Parameter::Kind::scratch && parameter.kind != Parameter::Kind::scratch_size) continue;
    sizes_[i] = parameter.size != nullptr ? parameter.size(call) : size_to_ask;
    must_ask |= parameter.size == nullptr && parameter.kind == Parameter::Kind::scratch;
  }
  if (must_ask) ask_for_sizes(call);
  set_scratch_sizes();
  const auto first = std::ranges::find(entry.routine->parameters, Parameter::Kind::scratch, &Parameter::kind);
  return first == entry.routine->parameters.end() ? 0 : scratch_bytes(first - entry.routine->parameters.begin());
}

// The answers are in the first element of each workspace. They are taken as they are, so that one which is too small
// shows.
void LapackCall::ask_for_sizes(const Call& call) {
  is_query_ = true;
  slots_.assign(sizes_.size(), {});
  arguments_.read(*convention_, called_, call, sizes_);
  invoke(0);
  for (size_t i = 0; i < sizes_.size(); ++i) {
    const Parameter& scratch = called_.parameters[i];
    if (scratch.kind != Parameter::Kind::scratch || sizes_[i] != size_to_ask) continue;
    const double length = scratch.element == Parameter::Element::integer
                              ? static_cast<double>(integer_in(slots_[i]))
                              : element_type(called_.type).read(&slots_[i]).real();
    if (!(length >= 0 && length < (has_wide_integers_ ? 0x1p56 : 0x1p31)))
      throw Error(KSWEEP_FAILED, fmt::format("its query asks for {} elements of {}", length, scratch.name));
    sizes_[i] = static_cast<int64_t>(length);
  }
}

// lwork gets the length of work, and so on.
void LapackCall::set_scratch_sizes() {
  const auto all = entry_->routine->parameters;
  for (size_t i = 0; i < all.size(); ++i) {
    if (all[i].kind != Parameter::Kind::scratch_size || all[i].size != nullptr) continue;
    const auto is_measured = [&](const Parameter& other) {
      return other.kind == Parameter::Kind::scratch && other.element == all[i].element;
    };
    sizes_[i] = sizes_[std::ranges::find_if(all, is_measured) - all.begin()];
  }
}

size_t LapackCall::scratch_bytes(size_t place) const {
  const ksweep_type type = called_.type_of(called_.parameters[place]);
  return sizes_[place] * element_size(type == KSWEEP_TYPE_I32 && has_wide_integers_ ? KSWEEP_TYPE_I64 : type);
}

int64_t LapackCall::integer_in(const Slot& slot) const {
  return has_wide_integers_ ? slot.words[0] : static_cast<int32_t>(slot.words[0]);
}

void LapackCall::take_scratch(const Call& call) {
  scratch_.assign(sizes_.size(), nullptr);
  bool is_first = true;
  size_t next_guarded = 0;
  for (size_t i = 0; i < sizes_.size(); ++i) {
    if (called_.parameters[i].kind != Parameter::Kind::scratch) continue;
    if (entry_->routine->parameters[i].kind != Parameter::Kind::scratch) {
      unmoved_rows_.resize(call.integer("N"));
      std::iota(unmoved_rows_.begin(), unmoved_rows_.end(), 1);
      scratch_[i] = unmoved_rows_.data();
      if (has_wide_integers_) scratch_[i] = widened_[i].copy_of(unmoved_rows_, false, guards_start_);
    } else if (std::exchange(is_first, false)) {
      scratch_[i] = call.abi().workspace != nullptr ? call.abi().workspace->data : nullptr;
    } else {
      scratch_[i] = guarded_.at(next_guarded++).take(scratch_bytes(i), guards_start_);
    }
  }
}

void LapackCall::prepare(const Call& call) {
  is_query_ = false;
  guards_start_ = call.text("guard") == "start";
  members_ = call.integer("batch");
  order_ = called_.takes(Parameter::Kind::second_half) ? call.integer("N") : 0;
  copied_from_ = is_out_of_place(*entry_) ? &call.operand("A") : nullptr;
  copied_to_ = copied_from_ != nullptr ? &call.operand("C") : nullptr;
  slots_.assign(sizes_.size(), {});
  take_scratch(call);
  arguments_.read(*convention_, called_, call, sizes_);
}

// A query gets one element in place of each workspace and each array of integers.
const void* LapackCall::address_of(const PassedArgument& argument, int64_t member) {
  const size_t place = &argument - arguments_.arguments().data();
  const ksweep_operand* operand = argument.operand;
  const bool is_second_half = called_.parameters[place].kind == Parameter::Kind::second_half;
  if (is_query_)
    return operand == nullptr || is_second_half || has_integers(argument) ? &slots_[place] : read_only_memory();
  if (operand == nullptr) return scratch_[place] != nullptr ? scratch_[place] : &slots_[place];
  std::byte* data = member_data(*operand, member);
  if (is_second_half) return data + order_ * element_size(operand->type);
  if (!has_wide_integers_ || !has_integers(argument)) return data;
  const std::span narrow(reinterpret_cast<int32_t*>(data), operand->extents[0]);
  return widened_[place].copy_of(narrow, operand->access == KSWEEP_WRITE, guards_start_);
}

void LapackCall::invoke(int64_t member) {
  call_.bind(arguments_, member, entry_->address, 0);
  call_.invoke();
  call_.require_unchanged_arguments();
  const size_t last = called_.parameters.size() - 1;
  for (size_t i = 0; has_wide_integers_ && !is_query_ && i <= last; ++i) {
    const PassedArgument& argument = arguments_.arguments()[i];
    if (has_integers(argument)) widened_[i].copy_back(argument.operand->name);
  }
  const Parameter::Kind kind = called_.parameters[last].kind;
  if (kind != Parameter::Kind::info && kind != Parameter::Kind::status) return;
  const ksweep_operand* operand = is_query_ ? nullptr : arguments_.arguments()[last].operand;
  const int64_t info =
      operand != nullptr ? *reinterpret_cast<int32_t*>(member_data(*operand, member)) : integer_in(slots_[last]);
  if (info < 0 && info >= -static_cast<int64_t>(last))
    throw Error(KSWEEP_FAILED, fmt::format("info names the argument {}", called_.parameters[-info - 1].name), info);
  if (info != 0 && operand == nullptr) throw Error(KSWEEP_FAILED, fmt::format("info is {}", info));
}

void LapackCall::run() {
  for (int64_t member = 0; member < members_; ++member) {
    if (copied_from_ != nullptr) copy_matrix(*copied_from_, *copied_to_, member);
    invoke(member);
  }
}

}  // namespace ksweep::plugin

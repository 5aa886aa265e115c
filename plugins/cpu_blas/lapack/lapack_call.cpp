#include "cpu_blas/lapack/lapack_call.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <numeric>

#include "common/element_size.hpp"
#include "common/lapack/solver_call.hpp"
#include "cpu_blas/changed_argument.hpp"

namespace ksweep::plugin {
namespace {

std::byte* member_data(const ksweep_operand& operand, int64_t member) {
  return static_cast<std::byte*>(operand.data) + member_bytes(operand, member);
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

}  // namespace

size_t LapackCall::plan(const LapackEntry& entry, const Call& call) {
  entry_ = &entry;
  const ScratchSizes sizes = entry.routine->sizes != nullptr ? entry.routine->sizes(call) : ScratchSizes{};
  ldwork_ = sizes.ldwork;
  scratch_.clear();
  for (const Scratch& scratch :
       {Scratch{"work", element_size(entry.type), sizes.work},
        Scratch{"rwork", element_size(real_type(entry.type)), sizes.rwork},
        Scratch{"iwork", has_wide_integers_ ? sizeof(int64_t) : sizeof(int32_t), sizes.iwork}}) {
    if (std::ranges::count(entry.arguments, scratch.name) > 0) scratch_.push_back(scratch);
  }
  if (std::ranges::count(scratch_, ScratchSizes::asked, &Scratch::length) > 0) ask_for_sizes(call);
  return scratch_.empty() ? 0 : scratch_[0].length * scratch_[0].element_bytes;
}

// The answers are in the first element of each array. They are taken as they are, so that one which is too small shows.
void LapackCall::ask_for_sizes(const Call& call) {
  read_arguments(call, true);
  invoke(0);
  for (Scratch& scratch : scratch_) {
    if (scratch.length != ScratchSizes::asked) continue;
    const Argument& answer = arguments_[std::ranges::find(entry_->arguments, scratch.name) - entry_->arguments.begin()];
    const double length = scratch.name == "iwork" ? static_cast<double>(integer_in(answer))
                          : real_type(entry_->type) == KSWEEP_TYPE_F32
                              ? std::bit_cast<std::array<float, 4>>(answer.value)[0]
                              : std::bit_cast<double>(answer.value[0]);
    if (!(length >= 0 && length < (has_wide_integers_ ? 0x1p56 : 0x1p31)))
      throw Error(KSWEEP_FAILED, fmt::format("its query asks for {} elements of {}", length, scratch.name));
    scratch.length = static_cast<int64_t>(length);
  }
}

int64_t LapackCall::integer_in(const Argument& argument) const {
  return has_wide_integers_ ? argument.value[0] : static_cast<int32_t>(argument.value[0]);
}

void LapackCall::read_option(const ksweep_argument& option, Argument& into) {
  if (option.kind == KSWEEP_OPTION_INTEGER) {
    into.value[0] = option.integer;
  } else if (option.kind == KSWEEP_OPTION_REAL) {
    const bool is_single = real_type(entry_->type) == KSWEEP_TYPE_F32;
    into.value[0] =
        is_single ? std::bit_cast<int32_t>(static_cast<float>(option.real)) : std::bit_cast<int64_t>(option.real);
  } else if (std::isdigit(option.text[0]) != 0) {
    into.value[0] = option.text[0] - '0';
  } else {
    into.value[0] = static_cast<unsigned char>(letter_of_word(option.text));
    ++letters_;
  }
}

// A query is given one element in place of each scratch array and integer output.
void LapackCall::read_arguments(const Call& call, bool is_query) {
  arguments_.assign(entry_->arguments.size(), {});
  letters_ = 0;
  guards_start_ = call.text("guard") == "start";
  for (size_t i = 0; i < arguments_.size(); ++i) {
    const std::string& word = entry_->arguments[i];
    Argument& argument = arguments_[i];
    const auto scratch =
        std::ranges::find(scratch_, std::string_view(word).substr(word[0] == 'l' ? 1 : 0), &Scratch::name);
    if (scratch != scratch_.end() && word[0] == 'l') {
      argument.value[0] = is_query ? -1 : scratch->length;
      argument.given = argument.value;
    } else if (word == "ldwork") {
      argument.value[0] = ldwork_;
      argument.given = argument.value;
    } else if (call.has(word.c_str())) {
      read_option(call.argument(word.c_str()), argument);
      argument.given = argument.value;
    } else if (is_query) {
      const auto* operand = ksweep_find_operand(&call.abi(), word.c_str());
      if (operand != nullptr && operand->type != KSWEEP_TYPE_I32) argument.memory = read_only_memory();
    } else if (scratch == scratch_.begin() && !scratch_.empty()) {
      argument.memory = call.abi().workspace != nullptr ? call.abi().workspace->data : nullptr;
    } else if (scratch != scratch_.end()) {
      argument.memory =
          guarded_.at(scratch - scratch_.begin() - 1).take(scratch->length * scratch->element_bytes, guards_start_);
    } else if (word == "1..N") {
      unmoved_rows_.resize(call.integer("N"));
      std::iota(unmoved_rows_.begin(), unmoved_rows_.end(), 1);
      argument.memory = unmoved_rows_.data();
      if (has_wide_integers_) argument.memory = widened_[i].copy_of(unmoved_rows_, false, guards_start_);
    } else if (word.ends_with("+N")) {
      argument.operand = &call.operand(word.substr(0, word.size() - 2).c_str());
      argument.skipped_bytes = call.integer("N") * static_cast<int64_t>(element_size(argument.operand->type));
    } else {
      // A routine that cannot fail has no info among its operands.
      argument.operand = word == "info" ? ksweep_find_operand(&call.abi(), "info") : &call.operand(word.c_str());
    }
    if (has_wide_integers_ && argument.operand != nullptr && argument.operand->type == KSWEEP_TYPE_I32)
      argument.widened = &widened_[i];
  }
}

void LapackCall::prepare(const Call& call) {
  read_arguments(call, false);
  members_ = call.integer("batch");
  const bool is_out_of_place = entry_->routine->is_out_of_place;
  copied_from_ = is_out_of_place ? &call.operand("A") : nullptr;
  copied_to_ = is_out_of_place ? &call.operand("C") : nullptr;
}

const void* LapackCall::address_of(const Argument& argument, int64_t member) const {
  if (argument.operand == nullptr) return argument.memory != nullptr ? argument.memory : argument.value.data();
  std::byte* data = member_data(*argument.operand, member) + argument.skipped_bytes;
  if (argument.widened == nullptr) return data;
  const std::span narrow(reinterpret_cast<int32_t*>(data), argument.operand->extents[0]);
  return argument.widened->copy_of(narrow, argument.operand->access == KSWEEP_WRITE, guards_start_);
}

void LapackCall::invoke(int64_t member) {
  call_.clear();
  for (const Argument& argument : arguments_) call_.add_pointer(address_of(argument, member));
  for (int i = 0; i < letters_; ++i) call_.add_integer(1);  // the lengths of Fortran's strings
  call_.finish(entry_->address, 0);
  call_.invoke();
  for (size_t i = 0; i < arguments_.size(); ++i) {
    const Argument& argument = arguments_[i];
    if (argument.given && argument.value != *argument.given) throw changed_argument_error(entry_->arguments[i]);
    if (argument.widened != nullptr) argument.widened->copy_back(argument.operand->name);
  }
  if (entry_->arguments.back() != "info") return;
  const Argument& last = arguments_.back();
  const int64_t info =
      last.operand != nullptr ? *reinterpret_cast<int32_t*>(member_data(*last.operand, member)) : integer_in(last);
  if (info < 0 && -info < std::ssize(arguments_))
    throw Error(KSWEEP_FAILED, "info names the argument " + entry_->arguments[-info - 1], info);
  if (info != 0 && last.operand == nullptr) throw Error(KSWEEP_FAILED, fmt::format("info is {}", info));
}

void LapackCall::run() {
  for (int64_t member = 0; member < members_; ++member) {
    if (copied_from_ != nullptr) copy_matrix(*copied_from_, *copied_to_, member);
    invoke(member);
  }
}

}  // namespace ksweep::plugin

#include "common/argument_list.hpp"

#include <algorithm>
#include <utility>

#include "common/solver_call.hpp"

namespace ksweep::plugin {

void ArgumentList::start(const Convention& convention, BatchForm form, int64_t members) {
  convention_ = convention;
  form_ = form;
  members_ = members;
  arguments_.clear();
  conjugated_.clear();
  returned_ = nullptr;
  if (convention.has_handle) arguments_.push_back({"handle", Kind::handle});
}

void ArgumentList::read(const Convention& convention, BlasCall& call, BatchForm form, int64_t members) {
  using enum Convention::Result;
  start(convention, form, members);
  returned_ = call.result();
  if (convention.result == first) add_result();
  if (!convention.has_order) conjugated_ = call.make_column_major();
  if (convention.has_order && call.routine().has_matrix) add_flag("order", call.order(), false);
  add_blas_arguments(call, 0);
  if (convention.has_output_matrix && call.routine().facts.has_gpu_output)
    add_blas_arguments(call, call.arguments().size() - 2);  // the last matrix again, with its leading dimension

  // The batch is the one group of a function that takes groups.
  const bool is_grouped = has_lists(Convention::Lists::of_groups);
  if (is_grouped) add_integer("the number of groups", 1);
  if (form == BatchForm::strided || form == BatchForm::pointers) add_integer("batch", members, is_grouped);
  add_letter_lengths();
  if (convention.result == last || (convention.result == last_if_complex && call.routine().returns_complex()))
    add_result();
  if (convention.has_queue) arguments_.insert(arguments_.end(), {{"queue", Kind::queue}, {"event", Kind::event}});
}

void ArgumentList::add_blas_arguments(const BlasCall& call, size_t first) {
  const auto& all = call.arguments();
  const bool is_grouped = has_lists(Convention::Lists::of_groups);
  const ksweep_operand* awaits_stride = nullptr;
  for (size_t i = first; i < all.size(); ++i) {
    const auto& [name, value] = all[i];
    if (const auto* flag = std::get_if<BlasFlag>(&value)) add_flag(name, *flag, is_grouped);
    if (const auto* integer = std::get_if<int64_t>(&value)) add_integer(name, *integer, is_grouped);
    if (const auto* scalar = std::get_if<BlasScalar>(&value)) add_scalar(name, *scalar);
    if (const auto* operand = std::get_if<const ksweep_operand*>(&value)) {
      add_operand(name, *operand, call.routine().parameters[i].kind == Parameter::Kind::number);
      if (form_ == BatchForm::strided) awaits_stride = *operand;
    }
    if (convention_.result == Convention::Result::after_size)
      add_result();  // every routine with a result starts with N
    // An operand's stride follows its leading dimension or increment.
    if (awaits_stride != nullptr && (i + 1 == all.size() || !std::holds_alternative<int64_t>(all[i + 1].value)))
      add_integer("a stride", std::exchange(awaits_stride, nullptr)->batch_offsets[1]);
  }
}

void ArgumentList::read(const Convention& convention, const Signature& solver, const Call& call,
                        std::span<const int64_t> scratch_sizes) {
  start(convention, BatchForm::single, 1);
  for (size_t i = 0; i < solver.parameters.size(); ++i) {
    const Parameter& parameter = solver.parameters[i];
    if (parameter.is_option()) {
      add_option(solver, parameter, call.argument(parameter.name));
    } else if (parameter.kind == Parameter::Kind::scratch_size) {
      add_integer(parameter.name, scratch_sizes[i]);
    } else if (parameter.kind >= Parameter::Kind::status) {
      arguments_.push_back({parameter.name, Kind::scratch});
    } else {
      add_operand(parameter.name, &call.operand(parameter.name), parameter.kind == Parameter::Kind::number);
    }
  }
  add_letter_lengths();
}

void ArgumentList::add_option(const Signature& solver, const Parameter& parameter, const ksweep_argument& option) {
  if (parameter.kind == Parameter::Kind::flag) {
    const auto letter = static_cast<char>(parameter.value_of(option.text).value_or(letter_of_word(option.text)));
    arguments_.push_back({parameter.name, Kind::letter, convention_.is_fortran(), convention_.spelling_of(letter)});
  } else if (parameter.kind == Parameter::Kind::scalar) {
    add_scalar(parameter.name, {{option.real, option.imaginary}, solver.type_of(parameter)});
  } else {
    add_integer(parameter.name, parameter.kind == Parameter::Kind::integer
                                    ? option.integer
                                    : parameter.value_of(option.text).value_or(0));
  }
}

// A list for one group has one entry, so it is passed as the address of the value.
void ArgumentList::add_flag(const char* name, BlasFlag flag, bool is_listed) {
  if (convention_.flags != Convention::Flags::letters) return add_integer(name, convention_.number_of(flag), is_listed);
  arguments_.push_back(
      {name, Kind::letter, is_listed || convention_.is_fortran(), convention_.spelling_of(letter_of(flag))});
}

void ArgumentList::add_integer(const char* name, int64_t value, bool is_listed) {
  arguments_.push_back({name, Kind::integer, is_listed || convention_.is_fortran(), value});
}

void ArgumentList::add_scalar(const char* name, const BlasScalar& scalar) {
  arguments_.push_back(
      {.name = name,
       .kind = has_lists(Convention::Lists::of_offsets) ? Kind::scalar_list : Kind::scalar,
       .by_address = has_lists(Convention::Lists::of_groups) || convention_.takes_scalar_by_address(scalar.type),
       .scalar = scalar});
}

void ArgumentList::add_operand(const char* name, const ksweep_operand* operand, bool is_number) {
  const auto add = [&](Kind kind) { arguments_.push_back({.name = name, .kind = kind, .operand = operand}); };
  if (convention_.has_queue) {
    add(Kind::buffer);
    add(form_ == BatchForm::pointers ? Kind::offset_list : Kind::offset);
  } else if (form_ == BatchForm::pointers) {
    add(Kind::member_list);
  } else {
    add(is_number && !convention_.takes_scalar_by_address(operand->type) ? Kind::operand_value : Kind::operand);
  }
}

// It does nothing if there is no result, or it has its place already.
void ArgumentList::add_result() {
  if (returned_ == nullptr) return;
  arguments_.push_back({.name = "result", .kind = Kind::result, .operand = std::exchange(returned_, nullptr)});
  if (convention_.has_queue) add_integer("result_offset", 0);
}

void ArgumentList::add_letter_lengths() {
  if (!convention_.is_fortran()) return;
  const auto letters = std::ranges::count_if(arguments_, [](const PassedArgument& argument) {
    return argument.kind == Kind::letter || (argument.operand != nullptr && argument.operand->type == KSWEEP_TYPE_I8);
  });
  arguments_.insert(arguments_.end(), letters, {"the length of a letter", Kind::letter_length, false, 1});
}

}  // namespace ksweep::plugin

#include "function/problem.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "function/batch.hpp"

namespace ksweep {

void Problem::resolve(const Function& function, const Case& subject) {
  function_ = &function;
  compute_type_ = function.type;
  operands_.clear();
  meaning_.reset();
  operations_ = 0;
  broken_rule_.clear();

  const auto& options = function.space.options;
  if (function.defaults.empty()) {
    arguments_.resize(options.size());
    std::ranges::transform(options, arguments_.begin(), &Option::default_value);
  } else {
    arguments_ = function.defaults;
  }
  for (const auto& [option, value] : subject.settings) {
    arguments_[option] = value;
    if (options[option].role != Role::backend) check_value(options[option], value);
  }
  if (broken_rule_.empty() && function.describe != nullptr) function.describe(*this);
  if (broken_rule_.empty() && function.batch_option && std::get<int64_t>(arguments_[*function.batch_option]) != 1)
    form_batch(*this);
  if (function.describe != nullptr && data_kind() == DataKind::extreme) {
    const auto data = static_cast<size_t>(std::ranges::find(options, Role::data, &Option::role) - options.begin());
    const int64_t kind =
        RandomStream{key()}.between(static_cast<int>(DataKind::zeros), static_cast<int>(DataKind::nonfinite));
    arguments_[data] = options[data].choices[kind];
  }
}

void Problem::check_value(const Option& option, const Value& value) {
  const bool is_count = option.role == Role::size || option.role == Role::bandwidth || option.role == Role::offset ||
                        option.role == Role::calls;
  if (is_count && std::get<int64_t>(value) < 0) require(false, fmt::format("{} must not be negative", option.name));
  if (option.kind == Kind::real && std::get<Scalar>(value).imag() != 0)
    require(false, fmt::format("{} must be real", option.name));
}

size_t Problem::choice_index(Role role) const {
  const auto& options = function_->space.options;
  const auto option = std::ranges::find(options, role, &Option::role);
  if (option == options.end()) return 0;
  return std::ranges::find(option->choices, arguments_[option - options.begin()]) - option->choices.begin();
}

DataKind Problem::data_kind() const { return static_cast<DataKind>(choice_index(Role::data)); }
Guard Problem::guard() const { return static_cast<Guard>(choice_index(Role::guard)); }

// Options at their default are left out, so that adding an option to a function changes no earlier problem's key.
uint64_t Problem::key() const {
  thread_local std::string text;
  text = function_->space.function;
  for (size_t i = 0; i < arguments_.size(); ++i) {
    const Option& option = function_->space.options[i];
    const bool is_part = option.defines_problem() || (function_->describe == nullptr && option.role == Role::backend);
    if (!is_part || arguments_[i] == option.default_value) continue;
    text += ' ';
    text += option.name;
    text += '=';
    append_text(text, arguments_[i]);
  }
  return hash_of(std::as_bytes(std::span(text)), 0);
}

size_t Problem::index_of(std::string_view option) const {
  const auto index = function_->space.find(option);
  if (!index) throw std::logic_error(fmt::format("{} has no option {}", function_->space.function, option));
  return *index;
}

Scalar Problem::scalar(std::string_view option) {
  const Scalar value = unrounded(option);
  if (std::max(std::abs(value.real()), std::abs(value.imag())) > compute_type_->largest()) {
    require(false, fmt::format("{} must be finite in {}", option, compute_type_->real().name));
    return 0;
  }
  return {compute_type_->round(value.real()), compute_type_->round(value.imag())};
}

void Problem::require(bool holds, std::string_view rule) {
  if (!holds && broken_rule_.empty()) broken_rule_ = rule;
}

OperandId Problem::add(OperandSpec operand) {
  operands_.push_back(std::move(operand));
  return operands_.size() - 1;
}

void Problem::merge_last_into(OperandId id) {
  operands_[id].second_name = operands_.back().name;
  operands_.pop_back();
}

int64_t Problem::leading_dimension(std::string_view option, int64_t least) {
  Value& leading = arguments_[index_of(option)];
  if (!has_value(leading)) leading = least;
  return std::get<int64_t>(leading);
}

Layout Problem::matrix_layout(const Placement& placement, const Shape& shape, Storage storage) {
  Layout layout{shape, storage, integer(placement.offset)};
  if (storage == Storage::packed) return layout;
  const int64_t least = layout.least_leading();
  layout.leading = leading_dimension(placement.stride, least);
  if (layout.leading < least) {
    const char* what = storage == Storage::band ? "stored diagonals" : shape.by_rows ? "stored columns" : "stored rows";
    require(false, fmt::format("{} must be at least {} (the {} of {}, and 1)", placement.stride, least, what,
                               placement.operand));
    layout.leading = least;
  }
  return layout;
}

OperandId Problem::matrix(const Placement& placement, const Shape& shape, Storage storage) {
  return add({placement.operand, &type(), matrix_layout(placement, shape, storage)});
}

OperandId Problem::vector(const Placement& placement, int64_t length, bool may_repeat_one_element) {
  const int64_t step = integer(placement.stride);
  if (step == 0 && !may_repeat_one_element) require(false, fmt::format("{} must not be 0", placement.stride));
  const Shape shape{.rows = length, .columns = 1, .is_vector = true};
  return add({placement.operand, &type(), {shape, Storage::full, integer(placement.offset), 0, step}});
}

OperandId Problem::values(const char* name, const ElementType& value_type, Access access, int64_t count) {
  return add(
      {name,
       &value_type,
       {.shape = {.rows = count, .columns = 1, .is_vector = count > 1, .is_scalar = count == 1}, .leading = count},
       access});
}

OperandId Problem::result(const ElementType& result_type) {
  const OperandId id = values("result", result_type, Access::write);
  operands_[id].returned_by_value = true;
  return id;
}

std::unique_ptr<Meaning> Problem::meaning_of_one_member() const {
  Problem member;
  member.function_ = function_;
  member.compute_type_ = function_->type;
  member.arguments_ = arguments_;
  function_->describe(member);
  return std::move(member.meaning_);
}

void Problem::set_meaning(std::unique_ptr<Meaning> what, double operation_count) {
  meaning_ = std::move(what);
  operations_ = operation_count;
}

}  // namespace ksweep

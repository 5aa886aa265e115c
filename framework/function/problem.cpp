#include "function/problem.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "function/catalogue.hpp"

namespace ksweep {

void Problem::resolve(const Function& function, const Case& subject) {
  function_ = &function;
  compute_type_ = function.type;
  operands_.clear();
  meaning_.reset();
  operations_ = 0;
  has_undefined_result_ = false;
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

DataKind Problem::data_kind() const {
  return has_undefined_result_ ? DataKind::nonfinite : static_cast<DataKind>(choice_index(Role::data));
}
Guard Problem::guard() const { return static_cast<Guard>(choice_index(Role::guard)); }

// Options at their default are left out, so that adding an option to a function changes no earlier problem's key.
uint64_t Problem::key() const {
  thread_local std::string text;
  text = function_->space.function;
  if (yields_its_name(*function_)) text += " built in";  // a plugin's own function of that name gets other inputs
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

std::unique_ptr<Meaning> Problem::meaning_by(const std::function<void(Problem&)>& describe) const {
  Problem other;
  other.function_ = function_;
  other.compute_type_ = function_->type;
  other.arguments_ = arguments_;
  describe(other);
  return std::move(other.meaning_);
}

void Problem::set_meaning(std::unique_ptr<Meaning> what, double operation_count) {
  meaning_ = std::move(what);
  operations_ = operation_count;
}

}  // namespace ksweep

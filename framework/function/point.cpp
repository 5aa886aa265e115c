#include "function/point.hpp"

#include "function/problem.hpp"

namespace ksweep {

Value plain_value(const Option& option) {
  return option.role == Role::leading_dimension ? Value(int64_t{0}) : option.default_value;
}

std::vector<size_t> options_in(const OptionSpace& space, std::initializer_list<Role> roles) {
  std::vector<size_t> found;
  for (size_t i = 0; i < space.options.size(); ++i) {
    if (std::ranges::count(roles, space.options[i].role) > 0) found.push_back(i);
  }
  return found;
}

std::optional<Point> Point::of(const Function& function, const Case& subject) {
  thread_local Problem problem;
  problem.resolve(function, subject);
  if (!problem.broken_rule().empty()) return std::nullopt;
  auto values = problem.arguments();
  const auto leading = options_in(function.space, {Role::leading_dimension});
  for (const size_t option : leading) values[option] = int64_t{0};
  auto point = from_values(function, std::move(values));
  for (const size_t option : leading) {
    if (point) point->values_[option] = std::get<int64_t>(problem.arguments()[option]) - point->least_leading_[option];
  }
  return point;
}

std::optional<Point> Point::from_values(const Function& function, std::vector<Value> values) {
  thread_local Problem problem;
  thread_local Case unpadded;
  const auto& options = function.space.options;
  unpadded.space = &function.space;
  unpadded.settings.clear();
  for (size_t i = 0; i < options.size(); ++i) {
    if (options[i].role != Role::leading_dimension && !options[i].is_derived() && has_value(values[i]))
      unpadded.settings.push_back({i, values[i]});
  }
  problem.resolve(function, unpadded);
  if (!problem.broken_rule().empty()) return std::nullopt;

  Point point;
  point.function_ = &function;
  point.values_ = std::move(values);
  point.least_leading_.resize(options.size());
  for (size_t i = 0; i < options.size(); ++i) {
    if (options[i].role == Role::leading_dimension) point.least_leading_[i] = std::get<int64_t>(problem.arguments()[i]);
    if (function.space.shapes != nullptr && options[i].role != Role::leading_dimension)
      point.values_[i] = problem.arguments()[i];
  }
  if (!problem.operands().empty())
    point.digits_ = std::min(problem.operands()[0].type->digits, problem.compute_type().digits);
  point.operations_ = problem.operations();
  for (const auto& operand : problem.operands()) point.elements_ += static_cast<double>(operand.buffer_elements());
  return point;
}

Value Point::argument(size_t option) const {
  if (options()[option].role != Role::leading_dimension) return values_[option];
  return least_leading_[option] + std::get<int64_t>(values_[option]);
}

bool Point::is_trivial() const {
  for (size_t i = 0; i < values_.size(); ++i) {
    if (values_[i] == options()[i].trivial) return true;
  }
  return false;
}

std::optional<Point> Point::with(size_t option, const Value& value) const {
  auto values = values_;
  values[option] = value;
  return from_values(*function_, std::move(values));
}

Case Point::to_case() const {
  Case subject{&function_->space};
  subject.settings.reserve(values_.size());
  for (size_t i = 0; i < values_.size(); ++i) {
    const Option& option = options()[i];
    const bool is_always_named = option.role == Role::flag || option.role == Role::size ||
                                 option.role == Role::bandwidth ||
                                 (option.role == Role::shape && option.kind == Kind::text);
    if (option.is_derived()) continue;
    if (is_always_named || values_[i] != plain_value(option)) subject.settings.push_back({i, argument(i)});
  }
  return subject;
}

}  // namespace ksweep

#include "results/condition.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "base/text.hpp"
#include "base/usage_error.hpp"
#include "operands/layout.hpp"

namespace ksweep {
namespace {

using Relation = Condition::Relation;

// Longer spellings come before those that they contain.
const std::vector<std::pair<std::string_view, Relation>>& spellings() {
  static const std::vector<std::pair<std::string_view, Relation>> all{{" is complex", Relation::is_complex},
                                                                      {" is not ", Relation::none_of},
                                                                      {" is ", Relation::one_of},
                                                                      {"!=", Relation::none_of},
                                                                      {">=", Relation::at_least},
                                                                      {"<=", Relation::at_most},
                                                                      {"=", Relation::one_of},
                                                                      {">", Relation::above},
                                                                      {"<", Relation::below}};
  return all;
}

std::string_view spelling_of(Relation relation, bool in_words) {
  switch (relation) {
    case Relation::one_of: return in_words ? "is" : "=";
    case Relation::none_of: return in_words ? "is not" : "!=";
    case Relation::at_least: return ">=";
    case Relation::at_most: return "<=";
    case Relation::above: return ">";
    case Relation::below: return "<";
    case Relation::is_complex: return "is complex";
    case Relation::is_real: return "is real";
  }
  return "";
}

size_t option_named(const OptionSpace& space, std::string_view name) {
  if (const auto option = space.find(name)) return *option;
  std::vector<std::string> names;
  for (const auto& option : space.options) names.push_back(option.name);
  throw UsageError(unknown_name("option", name, names));
}

void parse_quantity(const OptionSpace& space, std::string_view text, Condition& condition) {
  const auto parts = split(text, '%');
  if (parts.size() > 1) condition.modulus = parse_integer(parts[1]);
  if (parts.size() > 2 || (parts.size() == 2 && condition.modulus < 1)) throw UsageError("a modulus must be positive");
  for (auto name : split(parts[0], '*')) {
    constexpr std::string_view padding = "padding(";
    if (name.starts_with(padding) && name.ends_with(')'))
      name = name.substr(padding.size(), name.size() - padding.size() - 1);
    condition.options.push_back(option_named(space, name));
  }
}

void parse_right_side(const OptionSpace& space, std::string_view text, Condition& condition) {
  const Option& option = space.options[condition.options[0]];
  if (option.role == Role::leading_dimension && text == "padded") {
    condition.relation = condition.relation == Relation::one_of ? Relation::none_of : Relation::one_of;
    condition.values = {int64_t{0}};
  } else if (option.role == Role::scalar && text == "real") {
    condition.relation = condition.relation == Relation::one_of ? Relation::is_real : Relation::is_complex;
  } else if (option.kind == Kind::integer && space.find(text)) {
    condition.other = space.find(text);
  } else if (condition.relation != Relation::is_complex) {
    condition.values = parse_values(option, boost::replace_all_copy(std::string(text), " or ", ","));
  }
}

void check_kinds(const OptionSpace& space, const Condition& condition) {
  const bool is_set = condition.relation == Relation::one_of || condition.relation == Relation::none_of;
  const auto is_integer = [&](size_t option) { return space.options[option].kind == Kind::integer; };
  if (condition.relation == Relation::is_complex || condition.relation == Relation::is_real) {
    if (space.options[condition.options[0]].role != Role::scalar) throw UsageError("only a scalar is real or complex");
  } else if (!is_set || condition.modulus != 0 || condition.options.size() > 1 || condition.other) {
    if (!std::ranges::all_of(condition.options, is_integer) || (condition.other && !is_integer(*condition.other))) {
      throw UsageError("only integers can be ordered, multiplied or divided");
    }
    if (!is_set && !condition.other && condition.values.size() != 1) throw UsageError("a limit is one number");
  }
}

}  // namespace

Value Condition::quantity(const Point& point) const {
  if (options.size() == 1 && modulus == 0) return other ? point.argument(options[0]) : point[options[0]];
  int64_t product = 1;
  for (const size_t option : options) product = saturating_product(product, std::get<int64_t>(point.argument(option)));
  return modulus == 0 ? product : (product % modulus + modulus) % modulus;
}

bool Condition::holds(const Point& point) const {
  if (!other) return admits(quantity(point));
  return Condition{.options = {}, .relation = relation, .values = {point.argument(*other)}}.admits(quantity(point));
}

bool Condition::admits(const Value& left) const {
  const auto is_listed = [&] { return std::ranges::count(values, left) > 0; };
  const auto order = [&] { return std::get<int64_t>(left) <=> std::get<int64_t>(values[0]); };
  switch (relation) {
    case Relation::one_of: return is_listed();
    case Relation::none_of: return !is_listed();
    case Relation::at_least: return std::is_gteq(order());
    case Relation::at_most: return std::is_lteq(order());
    case Relation::above: return std::is_gt(order());
    case Relation::below: return std::is_lt(order());
    case Relation::is_complex: return std::get<Scalar>(left).imag() != 0;
    case Relation::is_real: return std::get<Scalar>(left).imag() == 0;
  }
  return false;
}

bool Condition::involves(size_t option) const { return std::ranges::count(options, option) > 0 || other == option; }

std::string Condition::text(const OptionSpace& space) const {
  const Option& first = space.options[options[0]];
  std::vector<std::string> names;
  for (const size_t option : options) names.push_back(space.options[option].name);
  auto left = fmt::format("{}", fmt::join(names, " * "));
  if (modulus != 0) left += fmt::format(" % {}", modulus);
  if (first.role == Role::leading_dimension && modulus == 0 && !other) {
    const bool is_about_zero = values == std::vector<Value>{int64_t{0}};
    if (is_about_zero && relation == Relation::one_of) return left + " is not padded";
    if (is_about_zero && relation == Relation::none_of) return left + " is padded";
    left = fmt::format("padding({})", left);
  }
  std::vector<std::string> right;
  for (const auto& value : values) right.push_back(to_text(value));
  if (other) right.push_back(space.options[*other].name);
  const bool in_words = first.kind == Kind::choice || first.kind == Kind::text || right.size() > 1;
  return std::string(trim(fmt::format("{} {} {}", left, spelling_of(relation, in_words), prose_list(right, "or"))));
}

Condition Condition::parse(const OptionSpace& space, std::string_view text) {
  for (const auto& [spelling, relation] : spellings()) {
    const size_t place = text.find(spelling);
    if (place == std::string_view::npos) continue;
    Condition condition{{}, relation};
    parse_quantity(space, text.substr(0, place), condition);
    parse_right_side(space, trim(text.substr(place + spelling.size())), condition);
    check_kinds(space, condition);
    return condition;
  }
  throw UsageError(fmt::format("'{}' is not a condition such as 'transA is t or c' or 'K % 4 = 1'", text));
}

bool holds(const Rule& rule, const Point& point) {
  return std::ranges::all_of(rule, [&](const Condition& condition) { return condition.holds(point); });
}

std::vector<std::string> texts_of(const Rule& rule, const OptionSpace& space) {
  std::vector<std::string> texts;
  for (const auto& condition : rule) texts.push_back(condition.text(space));
  return texts;
}

}  // namespace ksweep

#include "findings/siblings.hpp"

#include "base/usage_error.hpp"

namespace ksweep {

bool are_siblings(const Function& one, const Function& other) {
  return &one != &other && !one.family.empty() && one.family == other.family;
}

std::optional<Point> translate(const Point& point, const Function& sibling) try {
  std::vector<Value> values;
  for (const Option& option : sibling.space.options) {
    const auto own = point.function().space.find(option.name);
    const bool is_plain = !own || option.is_derived() || point[*own] == plain_value(point.options()[*own]);
    values.push_back(is_plain ? plain_value(option) : parse_value(option, to_text(point[*own])));
  }
  return Point::from_values(sibling, std::move(values));
} catch (const UsageError&) {
  return std::nullopt;
}

std::optional<Rule> translate(const Rule& rule, const OptionSpace& space, const OptionSpace& sibling) try {
  Rule translated;
  for (const auto& text : texts_of(rule, space)) translated.push_back(Condition::parse(sibling, text));
  return translated;
} catch (const UsageError&) {
  return std::nullopt;
}

bool holds_for_sibling(const Cause& cause, const Point& point) {
  const auto own = translate(point, cause.smallest.point.function());
  return own && holds(cause.rule, *own);
}

}  // namespace ksweep

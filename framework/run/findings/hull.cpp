#include "run/findings/hull.hpp"

#include <algorithm>

namespace ksweep {

void Hull::add(const Point& point) {
  seen_.resize(point.values().size());
  for (size_t i = 0; i < seen_.size(); ++i) {
    const Option& option = point.options()[i];
    if (option.role == Role::draw || option.kind == Kind::text || option.kind == Kind::integer_list) continue;
    auto& seen = seen_[i];
    if (const auto* integer = std::get_if<int64_t>(&point[i])) {
      if (seen.empty()) seen = {*integer, *integer};
      seen[0] = std::min(std::get<int64_t>(seen[0]), *integer);
      seen[1] = std::max(std::get<int64_t>(seen[1]), *integer);
    } else if (has_value(point[i]) && std::ranges::count(seen, point[i]) == 0) {
      seen.push_back(point[i]);
    }
  }
}

Rule Hull::rule(const OptionSpace& space) const {
  using Relation = Condition::Relation;
  Rule conditions;
  for (size_t i = 0; i < seen_.size(); ++i) {
    const auto& seen = seen_[i];
    const Option& option = space.options[i];
    if (seen.empty() || seen.size() == option.choices.size()) continue;
    if (option.kind != Kind::integer) {
      conditions.push_back({{i}, Relation::one_of, seen});
    } else if (seen[0] == seen[1]) {
      conditions.push_back({{i}, Relation::one_of, {seen[0]}});
    } else {
      conditions.push_back({{i}, Relation::at_least, {seen[0]}});
      conditions.push_back({{i}, Relation::at_most, {seen[1]}});
    }
  }
  return conditions;
}

}  // namespace ksweep

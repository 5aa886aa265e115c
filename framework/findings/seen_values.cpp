#include "findings/seen_values.hpp"

#include <algorithm>
#include <cmath>

namespace ksweep {

// A sweep tests some thousand properties, so about one in ten sweeps takes one for a pattern wrongly.
bool may_be_chance(double share, double count) { return std::pow(share, count) > 1e-4; }

void SeenValues::add(const Point& point) {
  ++count_;
  seen_.resize(point.values().size());
  for (size_t i = 0; i < seen_.size(); ++i) {
    const Option& option = point.options()[i];
    if (option.role == Role::draw || option.kind == Kind::text || option.kind == Kind::integer_list) continue;
    auto& seen = seen_[i].values;
    if (const auto* integer = std::get_if<int64_t>(&point[i])) {
      if (option.role == Role::size) seen_[i].remainders.set(*integer % modulus);
      if (seen.empty()) seen = {*integer, *integer};
      seen[0] = std::min(std::get<int64_t>(seen[0]), *integer);
      seen[1] = std::max(std::get<int64_t>(seen[1]), *integer);
    } else if (has_value(point[i]) && std::ranges::count(seen, point[i]) == 0) {
      seen.push_back(point[i]);
    }
  }
}

Rule SeenValues::rule(const OptionSpace& space) const {
  Rule conditions;
  for (size_t i = 0; i < seen_.size(); ++i) {
    const auto& seen = seen_[i].values;
    const Option& option = space.options[i];
    if (seen.empty() || seen.size() == option.choices.size()) continue;
    if (option.role == Role::condition) {
      // Most cases have the default, so a condition matters only if several failures all lack it.
      const Value& plain = option.default_value;
      const bool is_above = option.kind == Kind::integer && std::get<int64_t>(seen[0]) > std::get<int64_t>(plain);
      if (count_ >= 4 && is_above) conditions.push_back({{i}, Condition::Relation::at_least, {seen[0]}});
      if (count_ >= 4 && option.kind != Kind::integer && std::ranges::count(seen, plain) == 0)
        conditions.push_back({{i}, Condition::Relation::one_of, seen});
    } else if (option.kind != Kind::integer) {
      conditions.push_back({{i}, Condition::Relation::one_of, seen});
    } else if (seen[0] == seen[1]) {
      conditions.push_back({{i}, Condition::Relation::one_of, {seen[0]}});
    } else {
      conditions.push_back({{i}, Condition::Relation::at_least, {seen[0]}});
      conditions.push_back({{i}, Condition::Relation::at_most, {seen[1]}});
      Condition remainder{.options = {i}, .modulus = modulus};
      for (int64_t rest = 0; rest < modulus; ++rest) {
        if (seen_[i].remainders[rest]) remainder.values.emplace_back(rest);
      }
      const double share = static_cast<double>(remainder.values.size()) / modulus;
      if (share > 0 && !may_be_chance(share, count_)) conditions.push_back(std::move(remainder));
    }
  }
  return conditions;
}

}  // namespace ksweep

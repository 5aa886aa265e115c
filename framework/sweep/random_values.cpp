#include "sweep/random_values.hpp"

#include <algorithm>

#include "function/point.hpp"

namespace ksweep {
namespace {

// A size is drawn in inverse proportion to the cost of a case of that size, and an option keeps its default in about
// half of the cases. The weights are integers, so that the draws are the same on every machine.
uint64_t weight_of(const Option& option, const Value& value, uint64_t count) {
  const bool is_plain = value == plain_value(option);
  switch (option.role) {
    case Role::size:
    case Role::bandwidth: {
      const auto size = static_cast<uint64_t>(std::clamp<int64_t>(std::get<int64_t>(value), 0, 1 << 20));
      constexpr uint64_t scale = uint64_t{1} << 40U;
      return value == option.trivial ? scale / 2000 : 1 + scale / (400 + size * size + size * size * size / 64);
    }
    case Role::scalar:
      if (value == option.trivial) return 2;
      return is_plain || value == Value(Scalar(0)) ? 3 * count / 2 : 3;
    case Role::data: return is_plain ? 2 * count : is_extreme(option, value) ? 1 : count / 2;
    case Role::leading_dimension:
    case Role::offset:
    case Role::increment: return is_plain ? count : 1;
    case Role::extra:
      if (option.kind != Kind::integer) return is_plain ? 2 * count : 1;
      // A batch costs as much as all its members, so each size of batch gets about the same share of the time.
      return is_plain ? 64 * std::min<uint64_t>(2 * count, 8) : 128 / std::max<int64_t>(2, std::get<int64_t>(value));
    case Role::condition: return is_plain ? 16 * count : std::ranges::count(option.costly_values, value) > 0 ? 1 : 32;
    case Role::guard: return value == option.choices.back() ? 1 : 2;  // the last is no guard
    default: return 1;
  }
}

}  // namespace

RandomValues::RandomValues(const Option& option, std::vector<Value> values)
    : values_(std::move(values)), trivial_(option.trivial) {
  uint64_t total = 0;
  for (const auto& value : values_)
    weight_up_to_.push_back(total += std::max<uint64_t>(1, weight_of(option, value, values_.size())));
}

const Value& RandomValues::draw(RandomStream& rng) const {
  return values_[std::ranges::upper_bound(weight_up_to_, rng.below(weight_up_to_.back())) - weight_up_to_.begin()];
}

const Value& RandomValues::draw_nontrivial(RandomStream& rng) const {
  const Value* value = &draw(rng);
  for (int tries = 0; *value == trivial_ && tries < 8; ++tries) value = &draw(rng);
  return *value;
}

bool is_extreme(const Option& option, const Value& value) {
  return option.picks_values &&
         (value == option.any_extreme_kind || std::ranges::count(option.extreme_kinds, value) > 0);
}

std::vector<Value> legal_walk(const Function& function, size_t option) {
  const auto& options = function.space.options;
  auto values = options[option].walk;
  const auto stays_plain = [](const Option& other) {
    return other.is_opt_in || other.walk == std::vector{other.default_value};
  };
  const auto needed = function.space.find(options[option].needs);
  if (options[option].is_opt_in || (needed && stays_plain(options[*needed]))) return {plain_value(options[option])};
  if (options[option].role != Role::increment) return values;
  const auto plain = Point::of(function, {&function.space});
  std::erase_if(values, [&](const Value& value) { return plain && !plain->with(option, value); });
  return values.empty() ? options[option].walk : values;
}

}  // namespace ksweep

#include "findings/shrinker.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include "space/shapes.hpp"
#include "space/walk.hpp"
#include "sweep/random_values.hpp"

namespace ksweep {
namespace {

// Small cases have so few values that one draw can hide a fault by chance.
constexpr int draws_per_step = 4;

// The values to try in place of a size, in rising order: the small ones, up to just past a block of 64; those with the
// same remainder by a power of two, since kernels choose their edge code by it; and those beside the number and beside
// each power of two, where thresholds lie.
std::vector<Value> smaller_numbers(int64_t number, bool is_quick) {
  if (number <= 0) return {};
  is_quick |= number > long_size;
  std::set<int64_t> numbers;
  for (int64_t small = is_quick ? 1 : 0; small <= (is_quick ? 4 : 66); ++small) numbers.insert(small);
  for (int64_t power = 8; power < number; power *= 2) numbers.insert({power + number % power, number % power});
  for (int64_t step = 32; step < number && number <= long_size; step *= 2) numbers.insert(number - step);
  for (int64_t near = 1; near <= 32 && !is_quick; ++near) numbers.insert(number - near);
  for (int64_t power = 64; power < number && !is_quick; power *= 2) numbers.insert({power - 1, power, power + 1});
  return {numbers.lower_bound(is_quick ? 1 : 0), numbers.lower_bound(number)};
}

class Shrinker {
 public:
  Shrinker(Prober& prober, Failure failure)
      : prober_(&prober),
        best_(std::move(failure)),
        function_(&best_.point.function()),
        sizes_(options_in(function_->space, {Role::size, Role::bandwidth})) {}

  Failure lighten() {
    // Where each crash costs a slow restart, one leap to a plain small case is cheaper than many steps.
    if (best_.outcome.symptom == Symptom::crash && prober_->effort() <= Prober::least_effort) {
      for (const Point& plainer : plainer_cases(best_.point)) {
        if (attempt(plainer, 0)) break;
      }
    }
    // So is a leap to plain operands, where it costs any restart.
    if (best_.outcome.ends_worker()) {
      auto values = best_.point.values();
      for (const size_t option : options_in(function_->space, {Role::leading_dimension, Role::offset, Role::guard,
                                                               Role::extra, Role::data, Role::draw}))
        values[option] = plain_value(function_->space.options[option]);
      attempt(Point::from_values(*function_, values), 0);
    }
    for (const size_t option : options_in(function_->space, {Role::condition}))
      attempt(best_.point.with(option, plain_value(function_->space.options[option])), 0);
    for (const size_t option : options_in(function_->space, {Role::size, Role::leading_dimension})) {
      if (number(option) > long_size) attempt(best_.point.with(option, 64 + number(option) % 64), 0);
    }
    return best_;
  }

  Failure run() {
    shrink_sizes(true);
    do {
      for (bool changed = true; changed && prober_->has_budget();) {
        changed = shrink_shape();
        changed |= shrink_sizes(false);
        changed |= shrink_equal_sizes();
        changed |= simplify_others();
        for (const size_t option : options_in(function_->space, {Role::size, Role::leading_dimension, Role::increment}))
          changed |= approach_threshold(option);
      }
    } while (jump_to_smaller_sizes() && prober_->has_budget());
    for (const size_t draw : options_in(function_->space, {Role::draw})) {
      if (best_.point[draw] != Value(int64_t{0})) attempt(best_.point.with(draw, int64_t{0}));
    }
    return best_;
  }

 private:
  int64_t number(size_t option) const { return std::get<int64_t>(best_.point[option]); }

  bool attempt(const std::optional<Point>& point, int draws = draws_per_step) {
    if (!point || *point == best_.point || std::ranges::count(costly_tried_, *point) > 0) return false;
    constexpr double costly_elements = 3e5;
    if (point->elements() > costly_elements && draws > 0) costly_tried_.push_back(*point);
    if (prober_->test(*point, draws) != Prober::Result::fails) return false;
    best_ = prober_->failure();
    return true;
  }

  bool take_first(size_t option, const std::vector<Value>& candidates) {
    return std::ranges::any_of(candidates,
                               [&](const Value& value) { return attempt(best_.point.with(option, value)); });
  }

  // Steps are powers of two, the largest first, so that the remainders by the smaller ones stay as they are.
  bool approach_threshold(size_t option) {
    const int64_t start = number(option);
    if (std::abs(start) <= long_size) return false;
    const auto step_down = [&](int64_t step) {
      return step < std::abs(number(option)) &&
             attempt(best_.point.with(option, number(option) - (start < 0 ? -step : step)));
    };
    if (!thresholds_.insert({option, start}).second && !step_down(1)) return false;
    for (auto step = std::bit_floor(static_cast<uint64_t>(std::abs(start))) / 2; step > 0; step /= 2)
      step_down(static_cast<int64_t>(step));
    thresholds_.insert({option, number(option)});
    return number(option) != start;
  }

  bool shrink_sizes(bool is_quick) {
    bool changed = false;
    for (const size_t size : sizes_) changed |= take_first(size, smaller_numbers(number(size), is_quick));
    return changed;
  }

  // Strides can be written in several ways, so steps are kept from going round in a circle.
  bool shrink_shape() {
    const Shapes* shapes = function_->space.shapes;
    if (shapes == nullptr) return false;
    std::vector<Point> visited{best_.point};
    const auto take = [&](const std::vector<Value>& values) {
      const auto point = Point::from_values(*function_, values);
      return point && std::ranges::count(visited, *point) == 0 && attempt(point);
    };
    while (prober_->has_budget() && std::ranges::any_of(shapes->simpler(best_.point.values()), take))
      visited.push_back(best_.point);
    return visited.size() > 1;
  }

  // Some faults need a square matrix.
  bool shrink_equal_sizes() {
    for (const size_t first : sizes_) {
      const auto is_equal = [&](size_t size) { return number(size) == number(first); };
      if (std::ranges::count_if(sizes_, is_equal) < 2) continue;
      for (const auto& smaller : smaller_numbers(number(first), false)) {
        auto values = best_.point.values();
        for (const size_t size : sizes_) values[size] = is_equal(size) ? smaller : values[size];
        if (attempt(Point::from_values(*function_, values))) return true;
      }
    }
    return false;
  }

  // The default, then what comes before the value in the option's walk.
  std::vector<Value> simpler_values(size_t option) const {
    const Option& described = function_->space.options[option];
    const Value& current = best_.point[option];
    if (current == plain_value(described)) return {};
    if (described.role == Role::leading_dimension || described.role == Role::offset)
      return smaller_numbers(number(option), false);
    std::vector<Value> values{plain_value(described)};
    if (described.role == Role::extra && described.kind == Kind::integer) {
      std::ranges::copy(smaller_numbers(number(option), false), std::back_inserter(values));
      return values;
    }
    for (const auto& value : legal_walk(*function_, option)) {
      if (value == current) return values;
      if (value != values[0] && value != described.trivial) values.push_back(value);
    }
    if (described.role == Role::increment) {
      for (const auto& step : smaller_numbers(std::abs(number(option)), false)) {
        if (std::get<int64_t>(step) > 7) values.emplace_back(std::get<int64_t>(step) * (number(option) < 0 ? -1 : 1));
      }
    }
    return values;
  }

  bool simplify_others() {
    bool changed = false;
    for (size_t option = 0; option < function_->space.options.size(); ++option) {
      const Option& described = function_->space.options[option];
      const Role role = described.role;
      if (role == Role::size || role == Role::bandwidth || role == Role::draw) continue;
      if (role == Role::shape || described.is_derived()) continue;
      changed |= take_first(option, simpler_values(option));
    }
    return changed;
  }

  // The case with other flags, other data, or one more thing out of the ordinary.
  std::vector<std::vector<Value>> variants() const {
    std::vector<std::vector<Value>> all{best_.point.values()};
    for (const size_t flag : options_in(function_->space, {Role::flag})) {
      for (size_t i = 0, count = all.size(); i < count; ++i) {
        for (const auto& value : function_->space.options[flag].walk) {
          if (value != best_.point[flag]) all.emplace_back(std::vector(all[i]))[flag] = value;
        }
      }
    }
    for (const size_t option :
         options_in(function_->space, {Role::data, Role::guard, Role::leading_dimension, Role::increment})) {
      auto values = legal_walk(*function_, option);
      values.resize(std::min<size_t>(values.size(), 2));
      for (const auto& value : values) {
        if (value != best_.point[option]) all.emplace_back(best_.point.values())[option] = value;
      }
    }
    return all;
  }

  // Every small tuple of sizes, and the present one with each size cut down, in any order; the smallest first.
  std::vector<Point> smaller_shapes() const {
    std::set<std::vector<int64_t>> tuples;
    constexpr int64_t side = 3;
    int64_t count = 1;
    for (size_t i = 0; i < sizes_.size(); ++i) count *= side;
    for (int64_t code = 0; code < count; ++code) {
      std::vector<int64_t> tuple;
      for (int64_t rest = code; tuple.size() < sizes_.size(); rest /= side) tuple.push_back(1 + rest % side);
      tuples.insert(tuple);
    }
    for (size_t cut = 0; cut < sizes_.size(); ++cut) {
      std::vector<int64_t> tuple;
      for (const size_t size : sizes_) tuple.push_back(number(size));
      tuple[cut] = std::min<int64_t>(tuple[cut], tuple[cut] > 2 ? 2 : 1);
      std::ranges::sort(tuple);
      do {
        tuples.insert(tuple);
      } while (std::ranges::next_permutation(tuple).found);
    }
    std::vector<Point> shapes;
    for (const auto& tuple : tuples) {
      auto values = best_.point.values();
      for (size_t i = 0; i < sizes_.size(); ++i) values[sizes_[i]] = tuple[i];
      const auto point = Point::from_values(*function_, values);
      if (point && is_smaller(*point, best_.point)) shapes.push_back(*point);
    }
    std::ranges::stable_sort(shapes, is_smaller);
    return shapes;
  }

  // No single change helps any more, but the fault may show at smaller sizes under other options.
  bool jump_to_smaller_sizes() {
    constexpr double cheap_elements = 1e4;
    const auto all = variants();
    for (const auto& shape : smaller_shapes()) {
      for (size_t i = 0;
           i < (shape.elements() < cheap_elements && prober_->effort() > Prober::least_effort ? all.size() : 1); ++i) {
        auto values = all[i];
        for (const size_t size : sizes_) values[size] = shape[size];
        if (attempt(Point::from_values(*function_, values), i == 0 ? draws_per_step : 1)) return true;
      }
    }
    return false;
  }

  Prober* prober_;
  Failure best_;
  const Function* function_;
  std::vector<size_t> sizes_;
  std::vector<Point> costly_tried_;
  std::set<std::pair<size_t, int64_t>> thresholds_;  // the options and values at which a search has ended
};

}  // namespace

Failure lighten(Prober& prober, Failure failure) {
  prober.start_stage();
  return Shrinker(prober, std::move(failure)).lighten();
}

std::vector<Point> plainer_cases(const Point& point) {
  std::vector<Point> cases;
  for (const int64_t side : {1, 2, 3, 4, 9, 33, 130}) {
    for (const bool keeps_flags : {false, true}) {
      auto values = point.values();
      for (size_t i = 0; i < values.size(); ++i) {
        const Option& option = point.options()[i];
        if (option.role == Role::size || option.role == Role::bandwidth) {
          values[i] = std::min(side, std::get<int64_t>(values[i]));
        } else if (!option.picks_values && !(option.role == Role::flag && keeps_flags)) {
          values[i] = plain_value(option);
        }
      }
      const auto plainer = Point::from_values(point.function(), std::move(values));
      if (plainer && std::ranges::count(cases, *plainer) == 0) cases.push_back(*plainer);
    }
  }
  cases.push_back(point);
  return cases;
}

Failure shrink(Prober& prober, Failure failure) {
  prober.start_stage();
  return Shrinker(prober, std::move(failure)).run();
}

}  // namespace ksweep

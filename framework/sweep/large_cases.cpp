#include "sweep/large_cases.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "function/problem.hpp"
#include "space/shapes.hpp"
#include "sweep/random_values.hpp"

namespace ksweep {
namespace {

// A fault beyond some threshold shows in the longest case. The shorter ones are cheap enough to vary the flags. An
// element takes about 8 ns, so these add some 30 ms for each size; bench/run.py compares the total with a release's.
constexpr std::array<LargeCases::Step, 4> long_steps{
    {{20, 1, 2, 4.3e6, 1e8}, {16, 3, 3, 3e5, 1e7}, {14, 4, 5, 1e5, 4e6}, {12, 4, 9, 5e4, 2e6}}};
constexpr std::array<LargeCases::Step, 2> stride_steps{{{16, 1, 4, 3e5, 1e7}, {12, 3, 20, 1e5, 1e7}}};
constexpr std::array<LargeCases::Step, 2> big_steps{{{10, 1, 0, 3.2e7, 1.2e10}, {10, 1, 0, 3e6, 5e7}}};
// Past 16-bit grid dimensions, 2^21 rows and 2^32 bytes.
constexpr std::array<LargeCases::Step, 3> huge_long_steps{
    {{22, 2, 2, 4.4e7, 2e9}, {17, 4, 3, 4e6, 1e8}, {17, 4, 3, 4e6, 1e8}}};
constexpr std::array<LargeCases::Step, 1> huge_stride_steps{{{30, 1, 2, 1.1e9, 1e8}}};
constexpr std::array<LargeCases::Step, 1> huge_batch_steps{{{17, 2, 3, 1e8, 1e9}}};
constexpr double most_bytes = 4.4e9;

const Problem& problem_at(const Point& point) {
  thread_local Problem problem;
  problem.resolve(point.function(), point.to_case());
  return problem;
}

}  // namespace

double padded_elements(const Point& point) {
  double elements = 0;
  for (const auto& operand : problem_at(point).operands()) elements += static_cast<double>(operand.buffer_elements());
  return elements;
}

LargeCases::LargeCases(const Function& function, std::vector<bool> is_named, std::optional<int64_t> max_size,
                       bool is_huge)
    : function_(&function),
      is_named_(std::move(is_named)),
      max_size_(max_size),
      element_cost_(is_huge ? std::sqrt(function.sweep.element_cost) : function.sweep.element_cost) {
  using Steps = std::span<const Step>;
  const OptionSpace& space = function.space;
  auto sizes = options_in(space, {Role::size});
  std::erase_if(sizes, [&](size_t option) { return is_named_[option]; });
  if (!is_huge && !sizes.empty()) add(sizes[0], Steps(big_steps).first(element_cost_ > 1 ? 1 : 2));
  const auto shape = options_in(space, {Role::shape});
  if (!shape.empty() && std::ranges::none_of(shape, [&](size_t option) { return is_named_[option]; }))
    sizes.insert(sizes.end(), 2, shape[0]);
  for (const size_t option : sizes) add(option, is_huge ? Steps(huge_long_steps) : long_steps);
  for (const size_t option : options_in(space, {Role::leading_dimension, Role::increment})) {
    if (!is_named_[option] && legal_walk(function, option).size() > 1)
      add(option, is_huge ? Steps(huge_stride_steps) : stride_steps);
  }
  if (const auto batch = space.find("batch"); batch && is_huge) add(*batch, huge_batch_steps);
}

void LargeCases::add(size_t option, std::span<const Step> steps) {
  uint64_t turn = 0;
  for (const Step& step : steps) {
    for (int i = 0; i < step.cases; ++i) {
      Plan plan{option, step, turn++};
      plan.step.power -= i % 2;
      if (!max_size_ || *max_size_ >> plan.step.power > 0) plans_.push_back(plan);
    }
  }
}

bool LargeCases::allows(size_t option, int64_t size) const {
  return function_->space.options[option].accepted.contains(size) && std::abs(size) <= max_size_.value_or(unbounded);
}

// `grows_others` is for sizes that bound each other, as when a matrix may not be wider than it is tall.
std::optional<Point> LargeCases::draw(const Plan& plan, int64_t size, bool grows_others, RandomStream& rng,
                                      std::vector<Value> values) const {
  const auto& options = function_->space.options;
  const int64_t largest = plan.step.largest_other;
  for (const size_t other : options_in(function_->space, {Role::size, Role::bandwidth})) {
    int64_t number = rng.between(2, std::max<int64_t>(2, largest));
    if (options[other].role == Role::bandwidth) {
      if (largest == 0) number = std::get<int64_t>(grows_others ? values[other] : options[other].walk.back());
    } else if (grows_others ? largest == 0 || rng.one_in(2) : largest == 0) {
      number = size + (grows_others ? 0 : rng.between(0, size / 32));
    }
    if (!is_named_[other] && allows(other, number)) values[other] = number;
  }
  if (const Shapes* shapes = function_->space.shapes) shapes->draw(rng, is_named_, largest, values);
  const Option& option = options[plan.option];
  if (option.role == Role::shape) {
    function_->space.shapes->stretch(rng.next(), size, values);
    return size <= max_size_.value_or(size) ? Point::from_values(*function_, values) : std::nullopt;
  }
  if (option.role == Role::increment && plan.turn % 2 == 1 && !grows_others) size = -size;
  if (!allows(plan.option, size)) return std::nullopt;
  values[plan.option] = size;
  auto point = Point::from_values(*function_, values);
  if (!point || option.role != Role::leading_dimension) return point;
  const int64_t least = std::get<int64_t>(point->argument(plan.option)) - size;
  return point->with(plan.option, std::max<int64_t>(0, size - least));
}

bool LargeCases::fits(const Point& point, const Step& step, int64_t size) const {
  const Problem& problem = problem_at(point);
  double elements = 0;
  double bytes = 0;
  double inputs = 0;
  double outputs = 0;
  for (const auto& operand : problem.operands()) {
    const double count = static_cast<double>(operand.layout.shape.count()) * static_cast<double>(operand.batch.count);
    elements += static_cast<double>(operand.buffer_elements()) + (element_cost_ - 1) * count;
    bytes += static_cast<double>(operand.buffer_elements()) * static_cast<double>(operand.type->bytes());
    inputs += operand.access != Access::write ? count : 0;
    outputs += operand.access != Access::read ? count : 0;
  }
  // A family from outside that states no operations has its elements in their place. Its reference may well read every
  // input for each output, as a plain Fourier transform does.
  const bool is_unstated = !function_->family_path.empty() && problem.operations() == inputs + outputs;
  double operations = is_unstated ? inputs * outputs : problem.operations();
  // On a thin shape, a solver iterates far below the speed of a matrix product.
  if (step.largest_other > 0) operations *= std::sqrt(element_cost_);
  // A square matrix is not thin, and the big cases have one already.
  const bool is_square = step.largest_other > 0 && inputs + outputs > 64 * static_cast<double>(size);
  return elements <= step.elements / (is_square ? 4 : 1) && bytes <= most_bytes && operations <= step.operations;
}

void LargeCases::enlarge(size_t index, RandomStream& rng, std::vector<Value>& values) const {
  const Plan& plan = plans_[index];
  auto start = values;
  for (size_t i = 0; i < start.size(); ++i) {
    const Option& option = function_->space.options[i];
    const bool is_costly = option.picks_values || (option.role == Role::extra && option.kind == Kind::integer);
    // The largest case spends all of its allowance on its size, and is called as most programs would.
    const bool is_in_the_way = plan.turn == 0 && (option.role == Role::leading_dimension ||
                                                  option.role == Role::increment || option.role == Role::condition);
    const Value plain = plain_value(option);
    if (!has_value(start[i]) || (!is_named_[i] && (is_costly || is_in_the_way) && option.accepted.contains(plain)))
      start[i] = plain;
  }
  // Scaling by 1 may do nothing at all.
  const auto scalars = options_in(function_->space, {Role::scalar});
  if (plan.turn == 0 && !scalars.empty() && !is_named_[scalars[0]]) {
    const auto& walk = function_->space.options[scalars[0]].walk;
    const auto scales = [](const Value& value) { return value != Value(Scalar(0)) && value != Value(Scalar(1)); };
    if (const auto found = std::ranges::find_if(walk, scales); found != walk.end()) start[scalars[0]] = *found;
  }
  constexpr int least_power = 7;
  constexpr int tries = 16;
  const int64_t beside = plan.turn < 3 ? rng.between(1, 7) : rng.between(-1, 1);
  for (int power = plan.step.power; power >= least_power; --power) {
    std::optional<Point> point;
    // A backend may take only multiples of its block, so every second try is the power itself.
    for (int i = 0; i < tries && !point; ++i)
      point = draw(plan, (int64_t{1} << power) + (i % 2 == 0 ? beside : 0), i >= tries / 2, rng, start);
    if (!point || !fits(*point, plan.step, int64_t{1} << power)) continue;
    for (size_t i = 0; i < values.size(); ++i) {
      const bool is_derived = function_->space.options[i].is_derived();
      if (!is_named_[i] && !is_derived) values[i] = (*point)[i];
    }
    return;
  }
}

}  // namespace ksweep

#include "sweep/function_sweep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/usage_error.hpp"
#include "function/point.hpp"
#include "function/problem.hpp"
#include "space/shapes.hpp"

namespace ksweep {
namespace {

constexpr uint64_t most_flag_combinations = 1024;
constexpr int64_t draws = 1000;
// Beyond these, checking inexact data element by element would take most of a sweep's time.
constexpr double heavy_operations = 4e5;
constexpr double heavy_elements = 3000;

uint64_t multiply_modulo(uint64_t left, uint64_t right, uint64_t modulus) {
  __extension__ using Wide = unsigned __int128;
  return static_cast<uint64_t>(Wide{left} * right % modulus);
}

// Whether a scalar has so few bits, as 0.5 and 1-2i do, that whole numbers stay exact beside it in single precision.
bool keeps_data_exact(Scalar scalar) {
  constexpr int most_bits = 10;
  for (int bits = 0; bits <= most_bits; ++bits) {
    const double real = std::ldexp(std::abs(scalar.real()), bits);
    const double imaginary = std::ldexp(std::abs(scalar.imag()), bits);
    if (real == std::floor(real) && imaginary == std::floor(imaginary))
      return real + imaginary + std::ldexp(1.0, bits) <= std::ldexp(1.0, most_bits);
  }
  return false;
}

}  // namespace

FunctionSweep::FunctionSweep(const Function& function, const std::vector<Axis>& named, const SweepSettings& settings)
    : function_(&function),
      settings_(settings),
      key_(hash_of(std::as_bytes(std::span(function.space.function)), settings.seed)),
      is_named_(function.space.options.size()),
      sizes_(options_in(function.space, {Role::size})) {
  const auto& options = function.space.options;
  std::vector<size_t> flags;
  std::vector<Values> flag_lists;
  uint64_t combinations = 1;
  for (size_t i = 0; i < options.size(); ++i) {
    const Option& option = options[i];
    const auto option_of = [](const Axis& axis) { return axis.options[0]; };
    const auto given = std::ranges::find(named, i, option_of);
    const auto needed = function.space.find(option.needs);
    const bool refines_named = needed && std::ranges::count(named, *needed, option_of) > 0;
    is_named_[i] = given != named.end();
    Values values = is_named_[i] ? *given->values : refines_named ? option.walk : legal_walk(function, i);
    if (!is_named_[i]) {
      if (option.role == Role::draw && !settings.is_full) free_draw_ = i;
      if (values == Values{plain_value(option)} || (option.role == Role::guard && !settings.has_guards)) continue;
      if (settings.max_size && (option.role == Role::size || option.role == Role::bandwidth)) {
        std::erase_if(values, [&](const Value& value) { return std::get<int64_t>(value) > *settings.max_size; });
        if (values.empty()) values = {*settings.max_size};
      }
    }
    const bool is_flag = option.role == Role::flag || (option.role == Role::backend && option.kind == Kind::choice);
    const auto& choosers = Registered<ConditionChooser>::all();
    const auto chooser = std::ranges::find(choosers, option.name, &ConditionChooser::option);
    if (option.role == Role::condition && !is_named_[i] && chooser != choosers.end()) {
      choosers_.emplace_back(i, *chooser);
    } else if (option.role == Role::condition && !is_named_[i]) {
      conditions_.push_back({Axis(i, values), RandomValues(option, values)});
    } else if (is_flag && combinations * values.size() <= most_flag_combinations) {
      combinations *= values.size();
      flags.push_back(i);
      flag_lists.push_back(std::move(values));
    } else {
      // In pairs, the word for any extreme kind of data stands for all of them.
      Values paired = values;
      if (!is_named_[i])
        std::erase_if(
            paired, [&](const Value& value) { return is_extreme(option, value) && value != option.any_extreme_kind; });
      dimensions_.push_back(
          {Axis(i, settings.is_full || paired.empty() ? values : paired), RandomValues(option, values), is_named_[i]});
    }
  }
  if (const auto batch = function.space.find("batch");
      batch && !is_named_[*batch] && function.sweep.element_cost > 1 && settings.has_guards && !settings.is_full)
    looped_batch_ = batch;
  if (!flags.empty()) add_flags(flags, flag_lists);
  std::ranges::stable_sort(dimensions_, std::greater{},
                           [](const Dimension& dimension) { return dimension.axis.size(); });
  for (size_t i = 0; i < dimensions_.size(); ++i) {
    if (!dimensions_[i].random) flags_ = i;
  }
  beyond_lists_.emplace(function, is_named_, settings.max_size, settings.is_huge);
  count_cases();
  const bool is_sampled = function.sweep.most_cases > 0 && !settings_.is_full && !settings.is_huge;
  sample_size_ = is_sampled ? std::min(size_, function.sweep.most_cases) : size_;
}

void FunctionSweep::add_flags(const std::vector<size_t>& flags, const std::vector<Values>& lists) {
  std::vector<Axis> axes;
  for (size_t i = 0; i < flags.size(); ++i) axes.emplace_back(flags[i], lists[i]);
  const ProductWalk combinations(function_->space, axes);
  Values legal;
  Values all;
  Case subject;
  for (uint64_t i = 0; i < combinations.size(); ++i) {
    combinations.write_case(i, subject);
    const bool is_legal = Point::of(*function_, subject).has_value();
    for (const auto& setting : subject.settings) {
      all.push_back(setting.value);
      if (is_legal) legal.push_back(setting.value);
    }
  }
  dimensions_.push_back({Axis(flags, legal.empty() ? all : legal), std::nullopt, false});
}

void FunctionSweep::count_cases() {
  long double product = 1;
  for (const auto& dimension : dimensions_) product *= static_cast<long double>(dimension.axis.size());
  if (product > max_cases && settings_.is_full) {
    throw UsageError(
        fmt::format("the whole product for {} has {:.1e} cases, and the limit is {:.1e}; name some options",
                    function_->space.function, static_cast<double>(product), double{max_cases}));
  }
  // Sizes meet each other apart from the rest, as two large ones would make inexact data slow to check.
  const auto is_size = [&](size_t place) { return std::ranges::count(sizes_, dimensions_[place].axis.options[0]) > 0; };
  for (size_t lead = 0; lead < dimensions_.size(); ++lead) {
    for (const bool pairs_sizes : {true, false}) {
      Block block{lead, {}};
      for (size_t i = lead + 1; i < dimensions_.size(); ++i) {
        if ((is_size(lead) && is_size(i)) == pairs_sizes) block.followers.push_back(i);
      }
      if (!block.followers.empty()) pair_count_ += cases_in(blocks_.emplace_back(block));
    }
  }
  large_count_ = sizes_.size() < 2 ? 0 : flags_ ? dimensions_[*flags_].axis.size() : 1;
  // The chance of meeting a fault that needs several conditions falls with the number of options and of sizes.
  const auto stands_alone = [&](const Dimension& dimension) {
    return !dimension.random || function_->space.options[dimension.axis.options[0]].needs.empty();
  };
  const uint64_t options =
      std::ranges::count_if(dimensions_, stands_alone) + (flags_ ? dimensions_[*flags_].axis.options.size() - 1 : 0);
  const uint64_t random_count = std::max<uint64_t>(2500, 9 * options * options * sizes_.size() * sizes_.size());
  largest_count_ = std::min<uint64_t>(large_count_, 3);
  for (const auto& condition : conditions_) largest_count_ = std::max(largest_count_, condition.axis.size());
  large_count_ = std::max(large_count_, largest_count_);
  listed_count_ = pair_count_ + large_count_;
  size_ = listed_count_ + beyond_lists_->size() +
          (function_->sweep.random_cases > 0 ? function_->sweep.random_cases : random_count);

  if (settings_.is_huge) {
    listed_count_ = 0;
    size_ = beyond_lists_->size();
    return;
  }
  // A small product is walked whole, unless further cases would still differ in their input values.
  if (settings_.is_full || (product <= static_cast<long double>(size_) && !free_draw_)) {
    settings_.is_full = true;
    size_ = static_cast<uint64_t>(product);
  }
  constexpr double golden_fraction = 0.6180339887;
  shuffle_ = coprime_from(static_cast<uint64_t>(static_cast<double>(size_) * golden_fraction), size_);
}

void FunctionSweep::take_row(const Dimension& dimension, uint64_t row, Values& values) {
  const auto& options = dimension.axis.options;
  for (size_t i = 0; i < options.size(); ++i) values[options[i]] = (*dimension.axis.values)[row * options.size() + i];
}

void FunctionSweep::draw_all(RandomStream& rng, bool may_be_trivial, Values& values) const {
  for (const auto& dimension : dimensions_) {
    if (!dimension.random) {
      take_row(dimension, rng.below(dimension.axis.size()), values);
    } else {
      values[dimension.axis.options[0]] =
          may_be_trivial ? dimension.random->draw(rng) : dimension.random->draw_nontrivial(rng);
    }
  }
  if (free_draw_) values[*free_draw_] = rng.between(0, sizes_.empty() ? draws * draws : draws - 1);
}

uint64_t FunctionSweep::cases_in(const Block& block) const {
  return dimensions_[block.lead].axis.size() * dimensions_[block.followers[0]].axis.size();
}

// For each value of the lead, every follower goes through all of its values, in an order of its own.
void FunctionSweep::cover_pairs(uint64_t index, Values& values) const {
  const Block* block = blocks_.data();
  for (; index >= cases_in(*block); ++block) index -= cases_in(*block);
  const uint64_t turns = dimensions_[block->followers[0]].axis.size();
  const uint64_t row = index / turns;
  take_row(dimensions_[block->lead], row, values);
  for (const size_t follower : block->followers) {
    // Two scalars share their order, so that their inexact values, which are slow to check, come together.
    const bool is_scalar = function_->space.options[dimensions_[follower].axis.options[0]].role == Role::scalar;
    RandomStream order{key_, block->lead, row, is_scalar ? 0 : follower};
    const uint64_t step = coprime_from(1 + order.below(turns), turns);
    const uint64_t turn = (index % turns * step + order.below(turns)) % turns;

    if (turn < dimensions_[follower].axis.size()) take_row(dimensions_[follower], turn, values);
  }
}

// A solver makes hundreds of threaded calls, each of which waits for every thread to get a core.
bool FunctionSweep::is_costly_for_solver(size_t option, const Value& value) const {
  return function_->sweep.element_cost > 1 &&
         std::ranges::count(function_->space.options[option].costly_values, value) > 0;
}

void FunctionSweep::make_large(uint64_t index, RandomStream& rng, Values& values) const {
  if (flags_) take_row(dimensions_[*flags_], index % dimensions_[*flags_].axis.size(), values);
  // The largest cases cost the most, so only a few combinations get one, and all the conditions share them.
  const uint64_t turn =
      multiply_modulo(index + key_ % large_count_, coprime_from(large_count_ * 3 / 5, large_count_), large_count_);
  const bool is_largest = turn < largest_count_;
  for (size_t i = 0; is_largest && i < conditions_.size(); ++i) {
    const uint64_t count = conditions_[i].axis.size();
    const size_t option = conditions_[i].axis.options[0];
    if (turn < count) take_row(conditions_[i], (turn + i * (key_ % count)) % count, values);
    if (turn >= count || (is_costly_for_solver(option, values[option]) && rng.one_in(2))) values[option] = {};
  }
  for (const auto& dimension : dimensions_) {
    if (std::ranges::count(sizes_, dimension.axis.options[0]) == 0) continue;
    const uint64_t count = dimension.axis.size();
    take_row(dimension, count - 1 - std::min(count - 1, is_largest ? 0 : 2 + rng.below(6)), values);
  }
}

// The longest cases of all sizes share their flags, so that a library meets both a long row and a long column.
void FunctionSweep::go_beyond_lists(uint64_t index, uint64_t round, RandomStream& rng, Values& values) const {
  if (flags_) {
    const uint64_t count = dimensions_[*flags_].axis.size();
    const uint64_t turn = key_ % count + beyond_lists_->turn(index) + round;
    take_row(dimensions_[*flags_], turn * coprime_from(count * 3 / 5, count) % count, values);
  }
  beyond_lists_->enlarge(index, rng, values);
}

void FunctionSweep::draw_conditions(RandomStream rng, Values& values) const {
  for (const auto& condition : conditions_) {
    if (rng.below(conditions_.size() + 1) != 0) continue;
    const size_t option = condition.axis.options[0];
    values[option] = condition.random->draw(rng);
    // A sample has few costly cases anyway.
    if (is_costly_for_solver(option, values[option]) && sample_size_ == size_ && !rng.one_in(3)) values[option] = {};
  }
}

// One random case in 12 gets a size that is in no list, since a library's block sizes may not be those that we expect.
void FunctionSweep::draw_unlisted_size(RandomStream& rng, Values& values) const {
  if (sizes_.empty() || !rng.one_in(12)) return;
  const size_t option = rng.pick(sizes_);
  const bool is_large = rng.one_in(8);
  const int64_t size =
      is_large && rng.one_in(2) ? 64 * rng.between(3, 8) + rng.between(-1, 1) : rng.between(34, is_large ? 530 : 130);
  if (const int64_t largest = function_->sweep.largest_unlisted_size; largest > 0 && size > largest) return;
  const bool is_allowed =
      function_->space.options[option].accepted.contains(size) && size <= settings_.max_size.value_or(size);
  if (is_allowed && !is_named_[option]) values[option] = size;
}

// The function's change is dropped if it touches an option that the user named, or gives a value that the backend
// declines.
void FunctionSweep::vary_by_hint(RandomStream& rng, Values& values) const {
  if (function_->sweep.vary_random_case == nullptr) return;
  Values varied = values;
  function_->sweep.vary_random_case(function_->space, rng, varied);
  for (size_t i = 0; i < values.size(); ++i) {
    if (varied[i] != values[i] && (is_named_[i] || !function_->space.options[i].accepted.contains(varied[i]))) return;
  }
  values = std::move(varied);
}

void FunctionSweep::make_cheap_to_check(Values& values) const {
  const auto& options = function_->space.options;
  for (const auto& dimension : dimensions_) {
    const size_t i = dimension.axis.options[0];
    const bool is_inexact_scalar = options[i].role == Role::scalar && !keeps_data_exact(std::get<Scalar>(values[i]));
    if (!dimension.is_named && (options[i].role == Role::data || is_inexact_scalar || i == looped_batch_))
      values[i] = dimension.axis.values->front();
  }
}

bool FunctionSweep::finish(Values& values, const Values& planned, uint64_t place, bool must_be_cheap,
                           Case& into) const {
  const auto& options = function_->space.options;
  thread_local Problem problem;
  const auto write = [&](bool with_paddings) {
    into.settings.clear();
    for (size_t i = 0; i < options.size(); ++i) {
      const Role role = options[i].role;
      if (!has_value(values[i])) continue;
      const bool is_always_named =
          role == Role::flag || role == Role::size || (role == Role::shape && options[i].kind == Kind::text);
      if (!is_named_[i] && !is_always_named && values[i] == plain_value(options[i])) continue;
      if (role != Role::leading_dimension || is_named_[i]) {
        into.settings.push_back({i, values[i]});
      } else if (with_paddings) {
        into.settings.push_back({i, std::get<int64_t>(problem.arguments()[i]) + std::get<int64_t>(values[i])});
      }
    }
  };
  const auto take_planned = [&] {
    for (size_t i = 0; i < values.size(); ++i) values[i] = has_value(planned[i]) ? planned[i] : values[i];
  };
  into.space = &function_->space;
  take_planned();
  write(false);
  problem.resolve(*function_, into);
  if (!problem.broken_rule().empty()) return false;
  double elements = 0;
  for (const auto& operand : problem.operands())
    elements += static_cast<double>(operand.layout.shape.count() * operand.batch.count);
  if (problem.operations() > heavy_operations || elements > heavy_elements) make_cheap_to_check(values);
  take_planned();
  const auto is_costly = [&](const Dimension& condition) {
    return is_costly_for_solver(condition.axis.options[0], values[condition.axis.options[0]]);
  };
  if (looped_batch_ && has_value(values[*looped_batch_]) &&
      (problem.operations() > 2 * heavy_operations || std::ranges::any_of(conditions_, is_costly)))
    values[*looped_batch_] = std::min<int64_t>(2, std::get<int64_t>(values[*looped_batch_]));
  for (const auto& [option, chooser] : choosers_) {
    RandomStream rng{key_, place, option, size_};
    values[option] = chooser.choose(options[option], problem, {place, sample_size_, settings_.is_last_function}, rng);
  }
  write(true);
  const SweepHints& hints = function_->sweep;
  const bool has_free_size = std::ranges::any_of(sizes_, [&](size_t size) { return !is_named_[size]; });
  if (!must_be_cheap || hints.cheap_work == 0 || !has_free_size || settings_.is_huge) return true;
  double work = problem.operations();
  for (const auto& operand : problem.operands()) {
    const Shape& shape = operand.layout.shape;  // a band is made and checked as a whole matrix
    work += hints.element_cost * static_cast<double>(shape.rows) * static_cast<double>(shape.columns);
  }
  return static_cast<double>(RandomStream{key_, place, size_}.next()) * 0x1p-64 * work < hints.cheap_work;
}

// Blocked code needs every size to be large at once, which a sample of cheap cases would hardly ever have.
bool FunctionSweep::write_largest(uint64_t place, RandomStream& rng, Values& values, Case& into) const {
  constexpr uint64_t largest_in_sample = 6;
  constexpr int most_tries = 40;
  constexpr uint64_t first_place = 3;  // those before it are called many times, in search of leaks
  if (sample_size_ == size_ || place >= sample_size_ || place % (sample_size_ / largest_in_sample + 1) != first_place)
    return false;
  for (int tries = 0; tries < most_tries; ++tries) {
    draw_all(rng, false, values);
    for (const Dimension& dimension : dimensions_) {
      const size_t i = dimension.axis.options[0];
      const Role role = function_->space.options[i].role;
      if (dimension.is_named || (role != Role::size && (role != Role::bandwidth || rng.one_in(4)))) continue;
      const auto number = [](const Value& value) { return std::get<int64_t>(value); };
      const int64_t top = number(std::ranges::max(*dimension.axis.values, {}, number));
      values[i] = top + (role == Role::size && !settings_.max_size ? rng.between(0, top / 8) : 0);
    }
    if (finish(values, Values(values.size()), place, false, into)) return true;
  }
  return false;
}

// Empty and tiny problems have faults of their own, which depend on the options and hardly on the values. A random
// sample would meet each of those only with some seeds. So these cases are the same for all, and no others are empty.
bool FunctionSweep::write_tiny(uint64_t place, Values& values, Case& into) const {
  constexpr uint64_t period = 5;
  constexpr int most_tries = 40;
  if (sample_size_ == size_ || place % period != period - 1) return false;
  RandomStream rng{hash_of(std::as_bytes(std::span(function_->space.function)), 0), place};
  for (int tries = 0; tries < most_tries; ++tries) {
    draw_all(rng, true, values);
    draw_conditions(RandomStream{rng.next()}, values);
    for (const size_t i : sizes_) {
      const int64_t size = rng.between(0, std::min<int64_t>(2, settings_.max_size.value_or(2)));
      if (!is_named_[i] && function_->space.options[i].accepted.contains(size)) values[i] = size;
    }
    if (finish(values, Values(values.size()), place, false, into)) return true;
  }
  return false;
}

void FunctionSweep::write_case(uint64_t index, Case& into) const {
  thread_local Values values;
  thread_local Values planned;
  values.assign(function_->space.options.size(), {});
  planned = values;
  RandomStream rng{key_, index};
  const uint64_t place = index;
  if (write_largest(place, rng, values, into) || write_tiny(place, values, into)) return;
  if (index < size_) index = multiply_modulo(index, shuffle_, size_);
  const bool is_planned = index < (settings_.is_full ? size_ : listed_count_);
  // These come again in each further round of a sweep with a budget.
  const uint64_t beyond = index % size_ - listed_count_;
  const bool is_beyond_lists = !is_planned && !settings_.is_full && beyond < beyond_lists_->size();
  draw_all(rng, !is_planned && !is_beyond_lists && sample_size_ == size_, values);
  // From a stream of their own, so that the other options do not depend on which conditions a backend has.
  draw_conditions({key_, index, conditions_.size()}, values);

  if (!is_planned) {
    draw_unlisted_size(rng, values);
    if (!is_beyond_lists) vary_by_hint(rng, values);
  } else if (settings_.is_full) {
    for (const auto& dimension : dimensions_) {
      take_row(dimension, index % dimension.axis.size(), planned);
      index /= dimension.axis.size();
    }
  } else if (index < pair_count_) {
    cover_pairs(index, planned);
    for (const size_t i : sizes_) {
      if (sample_size_ < size_ && !is_named_[i] && planned[i] == function_->space.options[i].trivial) planned[i] = {};
    }
  } else {
    make_large(index - pair_count_, rng, values);
  }
  if (const Shapes* shapes = function_->space.shapes) {
    for (size_t i = 0; i < values.size(); ++i) values[i] = has_value(planned[i]) ? planned[i] : values[i];
    shapes->draw(rng, is_named_, settings_.max_size, values);
    for (size_t i = 0; i < values.size(); ++i) planned[i] = has_value(planned[i]) ? values[i] : planned[i];
  }
  if (is_beyond_lists) go_beyond_lists(beyond, index / size_, rng, values);
  const bool may_redraw = function_->sweep.sizes_bound_each_other && !settings_.is_full;
  constexpr int tries_with_plan = 8;
  constexpr int tries_to_be_cheap = 40;
  constexpr int most_tries = 400;
  for (int tries = 1;
       !finish(values, planned, place, tries < tries_to_be_cheap, into) && may_redraw && tries < most_tries; ++tries) {
    if (tries == tries_with_plan) planned.assign(planned.size(), {});
    draw_all(rng, false, values);
  }
}

}  // namespace ksweep

#pragma once

#include "function/function.hpp"
#include "space/binding.hpp"
#include "sweep/condition_chooser.hpp"
#include "sweep/large_cases.hpp"
#include "sweep/random_values.hpp"

namespace ksweep {

struct SweepSettings {
  uint64_t seed = 0;
  bool is_full = false;    // the whole product of every list
  bool has_guards = true;  // false for operands on a device
  std::optional<int64_t> max_size{};
  bool is_last_function = true;
  bool is_huge = false;  // nothing but the huge LargeCases
};

// The cases that `sweep` runs for one function, shuffled so that sizes mix:
//  - every pair of values of any two options, where all the flags together count as one option;
//  - for each combination of flags, a case whose sizes are all large, with one for each value of a condition;
//  - long, thin and big shapes: see LargeCases;
//  - random cases, mostly small.
// The conditions that are not named add no other cases: most keep the defaults, and the rest share the other values.
// Indices from size() on give further random cases.
class FunctionSweep : public Walk {
 public:
  // `named` replaces the lists of its options.
  FunctionSweep(const Function& function, const std::vector<Axis>& named, const SweepSettings& settings);

  uint64_t size() const override { return sample_size_; }
  void write_case(uint64_t index, Case& into) const override;

 private:
  // The combined flags, or one other option.
  struct Dimension {
    Axis axis;
    std::optional<RandomValues> random;
    bool is_named = false;
  };
  // Cases in which each value of one dimension, the lead, meets every value of some shorter ones, its followers.
  struct Block {
    size_t lead;
    std::vector<size_t> followers;  // the longest first
  };
  using Values = std::vector<Value>;  // by option

  void add_flags(const std::vector<size_t>& flags, const std::vector<Values>& lists);
  void count_cases();
  static void take_row(const Dimension& dimension, uint64_t row, Values& values);
  void draw_all(RandomStream& rng, bool may_be_trivial, Values& values) const;
  uint64_t cases_in(const Block& block) const;
  void cover_pairs(uint64_t index, Values& values) const;
  bool is_costly_for_solver(size_t option, const Value& value) const;
  void make_large(uint64_t index, RandomStream& rng, Values& values) const;
  void go_beyond_lists(uint64_t index, uint64_t round, RandomStream& rng, Values& values) const;
  void draw_conditions(RandomStream rng, Values& values) const;
  void draw_unlisted_size(RandomStream& rng, Values& values) const;
  void vary_by_hint(RandomStream& rng, Values& values) const;
  bool write_largest(uint64_t place, RandomStream& rng, Values& values, Case& into) const;
  bool write_tiny(uint64_t place, Values& values, Case& into) const;
  void make_cheap_to_check(Values& values) const;
  // `planned` are the values that may not be changed to make a heavy case cheaper. Returns whether it is legal,
  // and not too much work.
  bool finish(Values& values, const Values& planned, uint64_t place, bool must_be_cheap, Case& into) const;

  const Function* function_;
  SweepSettings settings_;
  uint64_t key_;
  std::vector<Dimension> dimensions_;  // the longest first
  std::vector<Dimension> conditions_;
  std::vector<std::pair<size_t, ConditionChooser>> choosers_;  // with their options
  std::vector<bool> is_named_;                                 // by option
  std::vector<size_t> sizes_;
  std::vector<Block> blocks_;
  std::optional<LargeCases> beyond_lists_;
  std::optional<size_t> flags_;  // their place among the dimensions
  std::optional<size_t> free_draw_;
  // In host memory a solver's batch is a loop that repeats the case. So a heavy case has a batch only where the pairs
  // plan one, and then of at most two.
  std::optional<size_t> looped_batch_;
  uint64_t pair_count_ = 0;
  uint64_t large_count_ = 0;
  uint64_t largest_count_ = 0;  // among those
  uint64_t listed_count_ = 0;   // the planned cases whose values are all in the lists
  uint64_t size_ = 1;
  uint64_t sample_size_ = 1;  // the first of them, as they are shuffled
  uint64_t shuffle_ = 1;
};

}  // namespace ksweep

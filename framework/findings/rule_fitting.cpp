// Conditions are added greedily by their information gain, as in Quinlan's FOIL ("Learning logical definitions from
// relations", Machine Learning 5, 1990), and then each is replaced by the widest and simplest that will do.
#include "findings/rule_fitting.hpp"

#include <algorithm>
#include <boost/dynamic_bitset.hpp>
#include <cmath>
#include <set>

#include "findings/seen_values.hpp"

namespace ksweep {
namespace {

using Relation = Condition::Relation;
using Bits = boost::dynamic_bitset<>;

// A rule's score is what it explains, less its mistakes and the cost of its conditions. A plain condition, such as
// "transA is t", costs 1. The other costs only put conditions in the order in which a reader would believe them, so
// that the simplest wins among those that fit alike. All were set by hand on
// tests/families/blas/planted_faults_test.cpp.
constexpr double worth_of_all_failures = 40;      // so a condition that loses a tenth of them must remove two mistakes
constexpr double cost_of_a_mistake = 3;           // more than any one condition
constexpr double cost_of_a_call_condition = 0.6;  // threads >= 3
constexpr double cost_of_a_remainder = 1.1;       // K % 4 = 1
constexpr double cost_of_a_list = 1.5;            // incx is 2 or 3
constexpr double cost_of_a_comparison = 1.8;      // M > N
constexpr double cost_of_a_product = 2.5;         // M * N >= 4096

struct Candidate {
  Condition condition;
  double cost = 0;
  Bits met;  // by sample
};

// A kernel has code of its own for what is left after whole blocks, which gives "N % 4 != 0". A rule that spares only
// other remainders, as "lda % 8 != 6" does, or multiples of 5 or 7, fits a few passing cases by chance.
bool spares_an_unlikely_remainder(const Condition& condition) {
  if (condition.modulus == 0 || condition.relation != Relation::none_of) return false;
  return std::ranges::count(condition.values, Value(int64_t{0})) == 0 || condition.modulus == 5 ||
         condition.modulus == 7;
}

class CandidateList {
 public:
  CandidateList(std::span<const Point> anchors, std::span<const Sample> samples)
      : anchors_(anchors), samples_(samples) {
    const OptionSpace& space = anchors[0].function().space;
    for (size_t i = 0; i < space.options.size(); ++i) add_for_option(i, space.options[i]);
    const auto sizes = options_in(space, {Role::size, Role::bandwidth});
    add_comparisons(sizes);
    add_comparisons(options_in(space, {Role::leading_dimension}));
    add_comparisons(options_in(space, {Role::increment}));
    for (size_t i = 0; i < sizes.size(); ++i) {
      for (size_t j = 0; j < i; ++j) add_limits({{sizes[j], sizes[i]}}, cost_of_a_product);
    }
    if (sizes.size() > 2) add_limits({sizes}, cost_of_a_product);
  }

  const std::vector<Candidate>& candidates() const { return candidates_; }

 private:
  // Such an option, as ldd without a separate D, could only stand in for the sizes that its default follows.
  bool has_no_effect(size_t option) const {
    const OptionSpace& space = anchors_[0].function().space;
    const auto needed = space.find(space.options[option].needs);
    return needed && anchors_[0][*needed] == space.options[*needed].default_value;
  }

  void add(Condition condition, double cost) {
    if (has_no_effect(condition.options[0]) || (condition.other && has_no_effect(*condition.other))) return;
    if (spares_an_unlikely_remainder(condition)) return;
    if (!std::ranges::all_of(anchors_, [&](const Point& anchor) { return condition.holds(anchor); })) return;
    Bits met(samples_.size());
    for (size_t i = 0; i < samples_.size(); ++i) met[i] = condition.holds(samples_[i].point);
    if (!met.all()) candidates_.push_back({std::move(condition), cost, std::move(met)});
  }

  // The quantity's values among the samples that fail, or among all.
  std::vector<Value> values_seen(const Condition& quantity, bool only_failing) const {
    std::vector<Value> values;
    for (const auto& sample : samples_) {
      const Value value = quantity.quantity(sample.point);
      if ((sample.fails || !only_failing) && std::ranges::count(values, value) == 0) values.push_back(value);
    }
    return values;
  }

  void add_limits(const Condition& quantity, double cost) {
    std::set<int64_t> limits;
    for (const auto& value : values_seen(quantity, true)) limits.insert(std::get<int64_t>(value));
    for (const int64_t limit : limits) {
      add({quantity.options, Relation::at_least, {limit}}, cost);
      add({quantity.options, Relation::at_most, {limit}}, cost + 0.3);
    }
  }

  // Worded by what is in the set or by what is not, whichever is shorter. A closed option has no values but `all`.
  void add_set(Condition quantity, const std::vector<Value>& all, const std::vector<Value>& members, bool is_closed,
               double cost) {
    std::vector<Value> inside;
    std::vector<Value> outside;
    for (const auto& value : all) (std::ranges::count(members, value) > 0 ? inside : outside).push_back(value);
    const bool lists_inside =
        is_closed ? inside.size() <= std::max<size_t>(outside.size(), 2) && (all.size() <= 3 || outside.size() > 1)
                  : inside.size() <= outside.size();
    quantity.relation = lists_inside ? Relation::one_of : Relation::none_of;
    quantity.values = lists_inside ? inside : outside;
    const auto length = static_cast<double>(quantity.values.size());
    if (length > 0 && (is_closed || length <= 4))
      add(std::move(quantity), cost + (is_closed ? 0.1 : 0.6) * (length - 1));
  }

  // The values in order of how surely they fail, cut off at each length.
  void add_sets(const Condition& quantity, std::vector<Value> all, bool is_closed, double cost) {
    if (all.empty()) all = values_seen(quantity, false);
    const auto place_of = [&](const Point& point) {
      return std::ranges::find(all, quantity.quantity(point)) - all.begin();
    };
    struct Record {
      double failing = 0;
      double total = 0;
      bool is_anchor = false;
    };
    std::vector<Record> records(all.size() + 1);  // the last is for any other value
    for (const auto& sample : samples_) {
      Record& record = records[place_of(sample.point)];
      ++record.total;
      record.failing += sample.fails ? 1 : 0;
    }
    for (const Point& anchor : anchors_) records[place_of(anchor)].is_anchor = true;
    std::vector<std::pair<double, Value>> ranked;
    for (size_t i = 0; i < all.size(); ++i) {
      const Record& record = records[i];
      if (record.total > 0 || record.is_anchor)
        ranked.emplace_back(record.is_anchor ? 2 : record.failing / record.total, all[i]);
    }
    std::erase_if(all, [&](const Value& value) {
      return std::ranges::count(ranked, value, &std::pair<double, Value>::second) == 0;
    });
    std::ranges::stable_sort(ranked, std::greater{}, &std::pair<double, Value>::first);
    std::vector<Value> members;
    for (const auto& [sureness, value] : ranked) {
      if (sureness == 0) break;
      members.push_back(value);
      add_set(quantity, all, members, is_closed, cost);
    }
  }

  void add_remainders(size_t option, std::initializer_list<int64_t> moduli, double cost) {
    // One failing value shows no pattern, and a few have the same remainder by some odd number.
    const size_t failing_values = values_seen({{option}}, true).size();
    for (const int64_t modulus : moduli) {
      if (failing_values < ((modulus & (modulus - 1)) == 0 ? 2U : 4U)) continue;
      Condition quantity{.options = {option}, .modulus = modulus};
      const double penalty =
          cost + std::log2(static_cast<double>(modulus)) / 20 + ((modulus & (modulus - 1)) != 0 ? 0.3 : 0);
      const Value remainder = quantity.quantity(anchors_[0]);
      add({{option}, Relation::one_of, {remainder}, modulus}, penalty);
      if (modulus == 2) continue;
      add({{option}, Relation::none_of, {int64_t{0}}, modulus}, penalty);
      add({{option}, Relation::at_least, {remainder}, modulus}, penalty + 0.4);
      if (modulus > 8) continue;
      std::vector<Value> remainders;
      for (int64_t i = 0; i < modulus; ++i) remainders.emplace_back(i);
      add_sets(quantity, remainders, false, penalty + 0.2);
    }
  }

  void add_for_option(size_t index, const Option& option) {
    const Condition quantity{{index}};
    if (option.role == Role::draw || option.role == Role::shape) return;
    if (option.role == Role::condition) {
      add_sets(quantity, option.choices, true, cost_of_a_call_condition + 0.05);
      if (option.kind == Kind::integer) add_limits(quantity, cost_of_a_call_condition);
      return;
    }
    if (option.kind != Kind::integer) {
      add_sets(quantity, option.choices, option.kind == Kind::choice, option.role == Role::flag ? 1 : 1.1);
      if (option.role != Role::scalar) return;
      for (const double special : {0.0, 1.0}) add({{index}, Relation::none_of, {Scalar(special)}}, 1.1);
      add({{index}, Relation::none_of, {Scalar(0), Scalar(1)}}, 1.3);
      add({{index}, Relation::is_complex}, 1.1);
      add({{index}, Relation::is_real}, 1.2);
      return;
    }
    const bool is_size =
        option.role == Role::size || option.role == Role::bandwidth || option.role == Role::derived_size;
    const Value plain = is_size ? anchors_[0][index] : plain_value(option);
    add({{index}, Relation::one_of, {anchors_[0][index]}}, anchors_[0][index] == plain && !is_size ? 1 : 1.25);
    if (!is_size) add({{index}, Relation::none_of, {plain}}, 1);
    if (option.role == Role::increment) {
      add({{index}, Relation::below, {int64_t{0}}}, 1);
      add({{index}, Relation::above, {int64_t{0}}}, 1);
      add({{index}, Relation::none_of, {int64_t{1}, int64_t{-1}}}, 1.2);
      add({{index}, Relation::none_of, {int64_t{0}, int64_t{1}}}, 1.2);
    }
    add_limits(quantity, is_size ? 1 : 1.2);
    if (is_size) {
      add_remainders(index, {2, 4, 8, 16, 32, 64, 128, 256, 3, 6, 12, 24, 5, 7}, cost_of_a_remainder);
    } else {
      add_sets(quantity, {}, false, cost_of_a_list);
      if (option.role != Role::increment) add_remainders(index, {2, 4, 8}, cost_of_a_list + 0.1);
    }
  }

  void add_comparisons(const std::vector<size_t>& options) {
    for (size_t i = 0; i < options.size(); ++i) {
      for (size_t j = 0; j < i; ++j) {
        for (const auto relation : {Relation::one_of, Relation::none_of, Relation::above, Relation::below,
                                    Relation::at_least, Relation::at_most}) {
          add({.options = {options[j]}, .relation = relation, .other = options[i]}, cost_of_a_comparison);
        }
      }
    }
  }

  std::span<const Point> anchors_;
  std::span<const Sample> samples_;
  std::vector<Candidate> candidates_;
};

class Fitter {
 public:
  Fitter(const std::vector<Candidate>& candidates, std::span<const Sample> samples)
      : candidates_(&candidates), failing_(samples.size()) {
    for (size_t i = 0; i < samples.size(); ++i) failing_[i] = samples[i].fails;
    all_failing_ = static_cast<double>(std::max<size_t>(1, failing_.count()));
  }

  // The best first condition does not always lead to the best rule, so several are tried.
  std::vector<const Candidate*> fit() const {
    constexpr size_t beginnings = 6;
    Chosen best;
    for (const Candidate* first : most_gainful(covered({}), beginnings)) {
      Chosen chosen{first};
      grow(chosen);
      polish(chosen);
      if (score(chosen) > score(best)) best = chosen;
    }
    return best;
  }

 private:
  using Chosen = std::vector<const Candidate*>;

  Bits covered(const Chosen& chosen) const {
    Bits bits(failing_.size());
    bits.set();
    for (const Candidate* candidate : chosen) bits &= candidate->met;
    return bits;
  }

  // A passing sample inside the rule makes it false; a failing one outside only makes it incomplete.
  double score(const Chosen& chosen) const {
    Bits bits = covered(chosen);
    double cost = 0;
    for (const Candidate* candidate : chosen) cost += candidate->cost;
    const auto inside = static_cast<double>(bits.count());
    const auto failing = static_cast<double>((bits &= failing_).count());
    return worth_of_all_failures * failing / all_failing_ - cost_of_a_mistake * (inside - failing) - cost;
  }

  Chosen most_gainful(const Bits& bits, size_t count) const {
    const auto purity = [&](const Bits& subset) {
      return std::log((static_cast<double>((subset & failing_).count()) + 0.5) /
                      (static_cast<double>(subset.count()) + 0.5));
    };
    std::vector<std::pair<double, const Candidate*>> gains;
    for (const auto& candidate : *candidates_) {
      const Bits kept = bits & candidate.met;
      if ((kept - failing_).count() == (bits - failing_).count()) continue;
      const double gain = (static_cast<double>((kept & failing_).count()) + 0.5) * (purity(kept) - purity(bits));
      gains.emplace_back(gain / (1 + candidate.cost / 8), &candidate);
    }
    std::ranges::stable_sort(gains, std::greater{}, &std::pair<double, const Candidate*>::first);
    Chosen best;
    for (const auto& gain : gains) {
      const Candidate* candidate = gain.second;
      const auto is_alike = [&](const Candidate* other) {
        return other->condition.options == candidate->condition.options &&
               other->condition.modulus == candidate->condition.modulus;
      };
      if (best.size() < count && std::ranges::none_of(best, is_alike)) best.push_back(candidate);
    }
    return best;
  }

  void grow(Chosen& chosen) const {
    constexpr size_t most_conditions = 9;
    while (chosen.size() < most_conditions) {
      const Chosen next = most_gainful(covered(chosen), 1);
      if (next.empty()) return;
      chosen.push_back(next[0]);
    }
  }

  // Drops one condition, or puts one in the place of one or two, for as long as that helps.
  void polish(Chosen& chosen) const {
    for (bool improved = true; improved;) {
      Chosen best = chosen;
      double best_score = score(best);
      const auto consider = [&](const Chosen& other) {
        if (const double other_score = score(other); other_score > best_score + 1e-9)
          std::tie(best, best_score) = std::pair(other, other_score);
      };
      for (size_t i = 0; i < chosen.size(); ++i) {
        for (size_t j = i; j < chosen.size(); ++j) {
          if (chosen[i]->condition.options != chosen[j]->condition.options) continue;
          Chosen rest = chosen;
          std::erase_if(rest,
                        [&](const Candidate* candidate) { return candidate == chosen[i] || candidate == chosen[j]; });
          consider(rest);
          rest.push_back(nullptr);
          for (const auto& candidate : *candidates_) {
            rest.back() = &candidate;
            consider(rest);
          }
        }
      }
      improved = best != chosen;
      chosen = best;
    }
  }

  const std::vector<Candidate>* candidates_;
  Bits failing_;
  double all_failing_ = 1;
};

void sort_conditions(Rule& rule) {
  std::ranges::stable_sort(rule, {}, [](const Condition& condition) {
    return std::tuple(condition.options[0], condition.modulus, condition.relation);
  });
}

}  // namespace

Rule common_rule(std::span<const Point> failing, std::span<const Point> passing, Rule rule, size_t most,
                 double outliers, const std::function<bool(const Option&)>& may_name) {
  constexpr size_t most_passing = 1500;
  std::vector<Sample> samples;
  for (size_t i = 0; i < passing.size(); i += 1 + passing.size() / most_passing) samples.push_back({passing[i], false});
  const size_t passing_count = samples.size();
  // Where some may be left out, a few failures spread over the list decide which conditions are worth counting.
  const size_t step = outliers > 0 ? 1 + failing.size() / 500 : 1;
  std::vector<Point> anchors;
  for (size_t i = 0; i < failing.size(); i += step) {
    samples.push_back({failing[i], true});
    if (outliers == 0 || i / step % (1 + failing.size() / step / 6) == 0) anchors.push_back(failing[i]);
  }
  Bits kept = Bits(samples.size()).set(0, passing_count, true);
  Bits covered = ~kept;
  const double least_covered = (1 - outliers) * static_cast<double>(covered.count());
  const CandidateList list(anchors, samples);
  for (; most > 0 && kept.any(); --most) {
    const Candidate* best = nullptr;
    double best_gain = 0;
    for (const auto& candidate : list.candidates()) {
      // The count is raised by one, since a few passing cases may all break a condition by chance.
      const double share =
          static_cast<double>((kept & candidate.met).count() + 1) / static_cast<double>(kept.count() + 1);
      const double gain = (1 - share) / (1 + candidate.cost);
      // A limit is the most extreme case that was seen, so it counts only if it leaves out many cases.
      constexpr double most_kept = 0.85;
      if (gain > best_gain && static_cast<double>((covered & candidate.met).count()) >= least_covered &&
          share < most_kept && !may_be_chance(share, static_cast<double>(failing.size() - 1)) &&
          may_name(failing[0].options()[candidate.condition.options[0]]))
        std::tie(best, best_gain) = std::pair(&candidate, gain);
    }
    if (best == nullptr) break;
    kept &= best->met;
    covered &= best->met;
    rule.push_back(best->condition);
  }
  sort_conditions(rule);
  return rule;
}

Rule fit_rule(std::span<const Point> anchors, std::span<const Sample> samples) {
  const CandidateList list(anchors, samples);
  Rule rule;
  for (const Candidate* candidate : Fitter(list.candidates(), samples).fit()) rule.push_back(candidate->condition);
  sort_conditions(rule);
  return rule;
}

}  // namespace ksweep

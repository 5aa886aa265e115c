#pragma once

#include <set>
#include <vector>

#include "results/baseline.hpp"
#include "results/condition.hpp"

namespace ksweep {

// A case and how it failed.
struct Failure {
  Point point;
  Outcome outcome;

  // Whether a value is wrong, but near the right one.
  bool is_slight() const;
  bool has_extreme_data() const;
  // Whether its inputs hold Inf or NaN, for which the function has no result.
  bool has_undefined_result() const;
  // An index that a NaN has spoilt may point anywhere, so such writes of one function are taken for one fault.
  bool writes_astray_on_nonfinite() const;
  // Whether the library called exit.
  bool exits() const;
  Severity severity() const;
};

// A case that was run to learn a cause.
struct Sample {
  Point point;
  bool fails = false;
  int draws = 0;  // if it passes: with how many different inputs
};

enum class Repeats {
  alone,
  rarely,        // alone, but for so few inputs that a case which passes says nothing
  varies,        // the same inputs give different outputs; its rule has only conditions of the call
  after_others,  // only after the cause's prelude
  in_a_race,     // only while other threads call the prelude's cases, or if it has none the same case
  sometimes,     // not at will
  untried,       // its failures were only counted
};

// Failures of one function that share a symptom and meet a rule. A finding is one or more causes.
struct Cause {
  Failure smallest;
  Rule rule{};
  Repeats repeats = Repeats::alone;
  std::vector<Case> prelude{};  // the calls that must come first
  std::vector<Sample> evidence{};
  bool depends_on_values = false;  // other draws of the smallest case pass
  bool is_first_use = false;       // the same case passes when it is run again in that process
  bool is_slight = false;          // the results are near the right ones
  bool is_slow = false;            // its failing calls take so long that it is skipped as a hang is

  // Of its worst failures.
  Severity severity = smallest.severity();
  Magnitude magnitude{};
  std::vector<uint64_t> indices{};  // of its failures in the walk

  std::set<std::string> instructions{};  // at which they crashed

  // The entry of a baseline that it stands for, and how it compares with that.
  const KnownFault* known = nullptr;
  Magnitude allowed_magnitude{};
  double allowed_frequency = 1;
  std::string worsening{};  // how its smallest case is much worse than the entry, if it is
  bool has_case = false;    // the entry names one that this backend can run
  bool has_passed = false;  // a case that should show it did not
  // It has no entry, but looks like another side of one, and is no worse. See resembles_entry.
  bool resembles_entry = false;

  std::optional<uint64_t> seed{};  // of the smallest case, if it is not the run's
  bool is_confirmed = true;        // false for a known fault that this run has not seen
  size_t group = 0;                // causes of one finding have the same

  uint64_t count = 0;
  uint64_t skipped = 0;
  uint64_t passed = 0;  // though they met the rule of its entry; all the function's, if it only resembles one

  Symptom symptom() const { return smallest.outcome.symptom; }
  const OptionSpace& space() const { return smallest.point.function().space; }
  const Option& option_of(const Condition& condition) const { return space().options[condition.options[0]]; }
  bool rule_names(Role role) const;
  bool has_rule() const { return repeats == Repeats::alone; }
  bool is_only_counted() const { return repeats == Repeats::untried || repeats == Repeats::rarely; }
  // Whether the rule leaves out the plain kind of data or matrix.
  bool needs_special_values() const;
  bool is_too_frequent() const;
  // Whether the baseline expects it, as bad and as frequent as it is.
  bool is_expected() const;
  bool explains(const Failure& failure) const;
};

// Whether the case passed all the checks that its function has.
bool has_passed_checks(const Outcome& outcome, const Function& function);

// Whether any fault may be hidden by this value, which `failing` does not have: an empty size, a zero alpha, extreme
// data.
bool hides_faults(const Point& failing, size_t option, const Value& value);
// Whether a call under this condition costs far more than its operations, as one after a fork does.
bool is_costly(const Option& option, const Value& value);

// Without the conditions that make many calls of one case, which any fault that depends on earlier calls may strike.
Point called_once(Point point);

// Whether it has a long vector or a large stride, for which a library may do far more than its operations say.
bool is_long(const Point& point);

// Whether the first has smaller sizes.
bool is_smaller(const Point& left, const Point& right);

// Whether two causes are most likely one fault, as when a row-major call is its column-major twin with M and N swapped,
// or a write past the end is a crash with one guard and a stray write with the other.
bool are_one_fault(const Cause& left, const Cause& right);

// Whether the first's rule explains the second's smallest case, or would if that case's sizes of 0 and 1 were 2. Rules
// widen during a run, so this is asked at its end.
bool covers(const Cause& wide, const Cause& narrow);

// Whether so few of a function's cases fail that a sweep with another seed may have met none.
bool is_rare(uint64_t failures, uint64_t cases);

}  // namespace ksweep

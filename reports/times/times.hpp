// The times of a run, as far as a table can show them.
#pragma once

#include <limits>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "reports/compare/case_text.hpp"
#include "reports/compare/joined_problem.hpp"

namespace ksweep {

// What one backend made of one case.
struct TimedResult {
  Status status;
  std::optional<Timing> timing;  // only of a time that may be set against others
  std::vector<double> metrics;
  std::optional<SpeedRatio> speed;
  bool is_composed;
};

struct TimedCase {
  uint64_t index;
  std::string function;
  std::vector<NamedValue> options;
  std::map<size_t, TimedResult> results{};  // by backend
};

// The times of several cases of one function on one backend.
struct TimeRange {
  uint64_t cases = 0;
  double least_size = std::numeric_limits<double>::infinity();
  double greatest_size = 0;
  double shortest = std::numeric_limits<double>::infinity();
  double longest = 0;
  double logarithms = 0;  // of the times, added up
  double most_operations_per_second = 0;
  double most_bytes_per_second = 0;
  uint64_t ratios = 0;
  double ratio_logarithms = 0;
  std::optional<Pace> unlike{};  // if some ratio is of unlike times
  bool is_modelled = false;      // any of the times is, as with the next two
  bool is_composed = false;
  bool is_throttled = false;

  void add(const TimeRange& other);
};

struct FunctionTimes {
  struct SeenOption {
    std::string first_value;
    size_t place;  // the furthest that it has in a case
    uint64_t cases = 0;
    bool varies = false;
  };

  uint64_t cases = 0;
  std::map<std::string, SeenOption> options{};
  bool has_operations = false;
  bool has_bytes = false;
  bool is_compute_bound = false;  // some case does more than one operation for each byte
  // By the power of two that the size does not exceed (-1 for a size of 0), and then by backend.
  std::map<std::pair<int, size_t>, TimeRange> ranges{};
};

// The least and the greatest of one figure, with their cases.
struct Extremes {
  struct End {
    double value;
    std::string text;
  };
  End least;
  End greatest;
};

struct BackendExtremes {
  std::optional<Extremes> seconds{};
  std::optional<Extremes> operations_per_second{};
  std::optional<Extremes> bytes_per_second{};
  std::optional<Extremes> ratio{};
  std::map<size_t, std::optional<Extremes>> metrics{};  // by place in BackendRecord::metrics
};

// A table shows this many of a model's metrics: the first that apply.
inline constexpr size_t most_shown_metrics = 3;

// Keeps each case of a short run. Of a longer one it keeps only ranges and extremes, which do not grow with it.
struct Times {
  size_t most_cases = 120;
  bool were_asked_for = false;  // with --time; otherwise a model's time beside a checked result is left out
  bool are_winners = false;     // of --best

  uint64_t case_count = 0;         // it stops once it is past most_cases
  std::vector<TimedCase> cases{};  // empty if there are more than most_cases
  std::map<std::string, FunctionTimes, std::less<>> functions{};
  std::map<size_t, BackendExtremes> extremes{};  // by backend; only those with a time
  bool are_all_modelled = true;
  bool are_all_cold = true;

  // Whether the case gets a row.
  bool wants(const Outcome& outcome) const;
  void add(const JoinedProblem& problem, const SizeOptions& sizes);
};

}  // namespace ksweep

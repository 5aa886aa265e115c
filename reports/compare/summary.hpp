// What a run, or several files, come to. Its size does not grow with the number of cases.
#pragma once

#include "reports/compare/application.hpp"
#include "reports/compare/speed.hpp"
#include "reports/origin.hpp"
#include "reports/times/times.hpp"

namespace ksweep {

inline bool has_checked_values(const Totals& totals) { return totals[Status::pass] + totals[Status::fail] > 0; }

struct ComparisonSettings {
  std::vector<Origin> origins{};           // one for each backend; empty in a live run
  std::optional<double> max_time_ratio{};  // for a regression check
  bool is_required = false;                // results that cannot be compared are an error
  bool is_verbose = false;                 // tables have every row
};

// One function on one backend.
struct BackendTally {
  SpeedTally speed;
  Totals totals{};
  uint64_t problems_run = 0;
  uint64_t problems_wrong = 0;
  uint64_t problems_declined = 0;  // that it was given, and that only others ran
  uint64_t problems_timed = 0;
  uint64_t composed = 0;                          // cases
  std::string composition{};                      // how; one of the ways, if there are several
  std::optional<double> worst_error{};            // among the cases that passed; none if all were exact
  std::optional<Clock> clock{};                   // if any case was timed
  bool has_native_time = false;                   // of a case that was not composed
  std::optional<size_t> coverage_lost_against{};  // an earlier backend
};

// A problem on which backends differ although none of them failed it.
struct Dispute {
  std::string text;
  std::vector<size_t> backends;
  std::vector<size_t> wrong;  // empty if nothing settles it
};

struct FunctionSummary {
  std::string name;
  std::vector<BackendTally> backends;
  uint64_t first_index = 0;
  // The rest is for several backends.
  // For speeds: the first backend with measured times that are not composed, or else with any. In a regression check
  // it is the old run.
  std::optional<size_t> reference{};
  uint64_t problems = 0;  // that some backend ran
  std::array<uint64_t, agreement_names.size()> agreements{};
  uint64_t disputed = 0;
  std::optional<Dispute> smallest_dispute{};
  bool has_other_inputs = false;  // in some problem, as is the next
  bool has_coarse_sketch = false;

  uint64_t count(Agreement agreement) const { return agreements.at(static_cast<size_t>(agreement)); }
  bool has_lost_coverage() const;
};

struct Summary {
  RunRecord run;
  ComparisonSettings settings;
  std::vector<FunctionSummary> functions{};  // in walk order
  std::vector<Finding> findings{};
  EndRecord end{};
  // Why answers or times could not be compared.
  std::vector<std::string> obstacles{};
  // Disputes, regressions and lost coverage: what only the comparison shows to be wrong.
  std::vector<std::string> objections{};
  Application application{};
  Times times{};

  bool compares() const { return run.backends.size() > 1; }
  const std::string& label(size_t backend) const { return run.backends[backend].label; }
  uint64_t count(Agreement agreement) const;
  uint64_t composed() const;
  // Adds the comparison's objections as surprises and, if it was required, its obstacles as errors.
  EndRecord judged(EndRecord record) const;
  EndRecord judged_end() const { return judged(end); }
  ExitStatus exit_status() const { return judged_end().exit_status(); }
};

}  // namespace ksweep

#pragma once

#include <memory>

#include "findings/case_runner.hpp"
#include "findings/cause.hpp"
#include "supervisor/dispatcher.hpp"

namespace ksweep {

class Diagnosis;

// Samples of the cases that a run made of one function.
struct RunCases {
  std::vector<Point> failing{};  // of the causes in question
  std::vector<Point> passing{};
  double cases_per_failing = 1;
  double cases_per_passing = 1;
};

// What a run has shown of one function.
struct FunctionHistory {
  std::vector<Cause> causes;
  uint64_t passed = 0;
  std::vector<uint64_t> passing_sample;  // indices in the walk
  bool has_begun = false;
  // What diagnoses have taken, by Prober::cost and by the clock.
  double cost = 0;
  double seconds = 0;
  uint64_t retests = 0;
  std::vector<const KnownFault*> ignored;  // its entries for other kernels or devices
};

// Watches the outcomes of one backend's cases, and sorts the failures by their causes.
class Investigator {
 public:
  struct Options {
    bool diagnoses = true;  // if not, failures are grouped by function and symptom alone
    // Cases that match the rule of a crash or hang are skipped as soon as it has one, and not only once it is costly.
    bool skips_at_once = false;
    std::string selection{};  // see Assignment
    std::function<void(std::string_view)> announce{};
  };

  // Throws UsageError if an entry of the baseline makes no sense for its function.
  Investigator(Backend& backend, const Walk& walk, const CaseSettings& settings, const Baseline& baseline,
               Options options);

  // The outcome of a case that is not to be run.
  std::optional<Outcome> decide(const Case& subject);
  // Returns whether it is a failure that the baseline does not expect.
  bool observe(const Dispatcher::Finished& finished);
  // Whether a process that has run the function may have been damaged by it.
  bool taints(const OptionSpace& space) const;

  // By the function's place in the offering.
  const std::vector<FunctionHistory>& histories() const { return histories_; }
  // Null if the backend has no such function.
  const FunctionHistory* history_of(const std::string& function) const;
  // For causes of one function.
  RunCases cases_of(std::span<const Cause* const> causes) const;
  bool is_on_device() const { return is_on_device_; }
  CaseRunner& runner() { return *runner_; }

 private:
  void confirm_known(FunctionHistory& history);
  bool skips(const Cause& cause, const FunctionHistory& history) const;
  void count_pass(const Dispatcher::Finished& finished, FunctionHistory& history) const;
  bool is_inherited(const Failure& failure) const;
  // The cause under which a failure is counted with no further runs; null if it deserves a diagnosis.
  Cause* only_count(const Failure& failure, FunctionHistory& history) const;
  Cause& account_for(const Failure& failure, const std::deque<uint64_t>& earlier, FunctionHistory& history);
  size_t diagnose(Diagnosis& diagnosis, const Failure& failure) const;
  Cause& account_for_race(const Failure& failure, std::vector<Cause>& causes);

  const OfferedFunctions* offering_;
  const Walk* walk_;
  CaseSettings settings_;
  Options options_;
  size_t sample_size_;
  bool is_on_device_;
  bool is_sanitized_;  // a tool watches the device, and its reports name the place of a fault
  std::unique_ptr<CaseRunner> runner_;
  std::vector<FunctionHistory> histories_;
  std::set<std::string> instructions_;  // at which any function has crashed
};

}  // namespace ksweep

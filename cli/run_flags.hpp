#pragma once

#include "cli/command.hpp"
#include "cli/detail_flags.hpp"
#include "cli/worker_flags.hpp"
#include "session/session.hpp"

namespace ksweep {

class Choices;

// The flags that `run` and `sweep` share.
class RunFlags {
 public:
  std::vector<std::string> backends;
  std::vector<std::string> families;
  // If it is set, `execute` lets it add further sinks between the console and the verdict.
  std::function<void(Sinks&)> add_sinks;

  std::vector<Flag> flags();
  // Checks the values, and reads the baseline. `limit` applies without --timeout. Call it before a backend opens.
  SessionSettings settings(const Invocation& invocation, TimeLimit limit) const;

  // Runs the session with the console and the output files. `inputs` are files that no output may replace.
  ExitStatus execute(std::vector<Assignment>& assignments, const SessionSettings& settings,
                     const Invocation& invocation, std::vector<std::string> inputs, bool shows_failures) const;
  bool keeps_best() const { return best_ || !best_of_.empty(); }
  bool runs_a_part() const { return !shards_.empty() || resume_; }

 private:
  Rank rank() const;
  std::vector<std::string> outputs_for(const Shard& shard) const;
  Choices choices_for(const std::vector<const Backend*>& available) const;

  std::vector<std::string> outputs_;
  std::optional<int64_t> jobs_;
  std::optional<double> timeout_;
  std::optional<int64_t> seed_;
  std::string baseline_;
  std::string new_baseline_;
  bool strict_ = false;
  bool estimate_ = false;
  bool time_ = false;
  bool cold_ = false;
  std::optional<double> timing_seconds_;
  bool no_shrink_ = false;
  bool best_ = false;
  std::vector<std::string> best_of_;
  std::string tuning_;
  std::vector<std::string> shards_;  // a list, so that an empty value is not taken for none
  bool resume_ = false;
  WorkerFlags workers_;
  DetailFlags detail_;
};

}  // namespace ksweep

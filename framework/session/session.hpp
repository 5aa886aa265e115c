#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>

#include "results/baseline.hpp"
#include "results/sink.hpp"
#include "space/walk.hpp"
#include "supervisor/backend.hpp"

namespace ksweep {

class EarlierRun;

// One backend's part of a run.
struct Assignment {
  std::unique_ptr<Backend> backend;
  std::unique_ptr<Walk> walk{};
  // The functions that were asked for, whether or not the backend has them. Empty: all.
  std::vector<std::string> functions{};
  uint64_t named_key = 0;  // of the values that were named for the walk, if a sample of it could miss one
  // What decides the mix of each function's cases, as in "sweep --max-size 33". Figures in a baseline are compared
  // closely only between runs that have the same.
  std::string selection{};
  // Only for a sweep: its walk of some functions with another seed.
  std::function<std::unique_ptr<Walk>(const std::set<std::string>& functions, uint64_t seed)> sweep_again{};
};

struct SessionSettings {
  CaseSettings cases{};
  std::vector<std::string> command{};
  int jobs = 0;                    // 0: one for a device or for timing, otherwise one for each core
  std::optional<double> budget{};  // in seconds, for all the backends together
  bool diagnoses = true;
  bool skips_known_crashes = false;
  Baseline baseline{};
  Rank rank{};
  // The names that --function gave, and those of a suite that no backend has. The run is incomplete if no backend runs
  // a case of one of them.
  std::vector<std::string> named_functions{};
  bool is_stored = false;  // in a results file, which a later run may resume or merge
  UnreplayedCalls unreplayed{};

  bool is_shard() const { return rank.shard.count > 1; }
  // Whether the run has all the cases of its selection, and no others.
  bool is_whole() const { return !is_shard() && !budget; }
};

struct SessionResult {
  EndRecord end;
  Baseline baseline;  // the one given, brought up to date if it is to be written
};

// Runs each backend's walk in turn, and gives the records to the sink. A backend that is unavailable or an
// interruption ends up in EndRecord::errors. The cases of an earlier run go to the sink too, and are not run again.
SessionResult run_session(std::vector<Assignment>& assignments, const SessionSettings& settings, Sink& sink,
                          EarlierRun* earlier = nullptr);

}  // namespace ksweep

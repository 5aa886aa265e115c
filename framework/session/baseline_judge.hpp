#pragma once

#include "session/case_counts.hpp"
#include "session/session.hpp"

namespace ksweep {

// One backend's part of a run, once it has been walked.
struct WalkedRun {
  const Assignment* assignment;
  const SessionSettings* settings;
  CaseSettings cases;
  int jobs;
  std::string selection;
  Investigator* investigator;
  const CaseCounts* counts;

  Backend& backend() const { return *assignment->backend; }
};

// Holds a run against its baseline, and brings that up to date. The program registers one, from conclusions/.
struct BaselineJudge {
  // Leaves of an entry that this backend will bring up to date only what it says of other kernels.
  void (*set_aside_entries)(Baseline& baseline, const BackendRecord& backend, const FunctionNames& names);
  // It may run further cases. `has_twin`: only its label tells the backend from another of the run.
  void (*judge)(const WalkedRun& run, bool has_twin, SessionResult& result);
  // For a walk that an error or an interruption ended.
  void (*judge_part)(const WalkedRun& run, EndRecord& end);

  static const BaselineJudge& registered() { return Registered<BaselineJudge>::all().at(0); }
};

}  // namespace ksweep

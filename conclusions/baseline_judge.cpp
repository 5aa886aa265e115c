#include "session/baseline_judge.hpp"

#include <algorithm>

#include "conclusions/baseline_changes.hpp"
#include "conclusions/baseline_entries.hpp"
#include "conclusions/coverage.hpp"
#include "conclusions/other_seeds.hpp"

namespace ksweep {
namespace {

void judge(const WalkedRun& run, bool has_twin, SessionResult& result) {
  const CoverageCheck coverage(run);
  const BackendRecord record = run.backend().record();
  compare_with_entries(*run.investigator, record, undecided_functions(run), result.end);
  coverage.check(result.end);
  if (!run.settings->baseline.file) return;
  Scope scope = Scope::of(record);
  if (has_twin) scope.label = record.label;
  std::ranges::move(entries_of(*run.investigator, {scope, run.cases.seed, run.selection, run.settings->is_whole()}),
                    std::back_inserter(result.baseline.faults));
  coverage.update({.backend = scope.backend, .label = scope.label}, result.baseline.coverage);
}

void judge_part(const WalkedRun& run, EndRecord& end) {
  compare_with_entries(*run.investigator, run.backend().record(), {}, end);
}

const Registered<BaselineJudge> baseline_judge(0, {set_aside_entries, judge, judge_part});

}  // namespace
}  // namespace ksweep

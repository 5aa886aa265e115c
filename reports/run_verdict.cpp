#include "reports/run_verdict.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>

#include "base/text.hpp"
#include "reports/compare/conclusions.hpp"
#include "reports/compare/coverage.hpp"
#include "reports/console.hpp"

namespace ksweep {
namespace {

Totals on_all_backends(const FunctionSummary& function) {
  Totals totals;
  for (const auto& tally : function.backends) totals.add(tally.totals);
  return totals;
}

template <class Predicate>
std::vector<std::string> functions_where(const Summary& summary, Predicate holds) {
  std::vector<std::string> names;
  for (const auto& function : summary.functions) {
    if (holds(function)) names.push_back(function.name);
  }
  return names;
}

// A function whose cases were all skipped for a known crash is accounted for by its finding.
std::vector<std::string> functions_not_run(const Summary& summary) {
  return functions_where(summary, [&](const FunctionSummary& function) {
    return on_all_backends(function).executed() == 0 &&
           std::ranges::count(summary.findings, function.name, &Finding::function) == 0;
  });
}

// "a, b or c", "40 functions (a, b, c, ...)"
std::string some_functions(const std::vector<std::string>& names) {
  constexpr size_t most_named = 5;
  if (names.size() <= most_named) return prose_list(names, "or");
  return fmt::format("{} ({}, ...)", counted(names.size(), "function"),
                     fmt::join(names.begin(), names.begin() + 3, ", "));
}

// A sweep takes what a backend has, and --function is content with one function of a family.
bool lacks_part_of_suite(const Summary& summary) {
  const auto is_of_suite = [](const Origin& origin) { return origin.is_of_run() && !origin.has_flag("--function"); };
  return std::ranges::any_of(summary.settings.origins, is_of_suite) && !functions_not_run(summary).empty();
}

// Why a run fails, other than for its cases' statuses.
std::vector<std::string> other_failures(const Summary& summary, const EndRecord& end) {
  std::vector<std::string> reasons;
  uint64_t disputed = 0;
  for (const auto& function : summary.functions) disputed += function.disputed;
  if (disputed > 0) reasons.push_back("the backends' answers differ on " + counted(disputed, "problem"));
  const auto is_regression = [](const BackendTally& tally) { return tally.speed.is_regression(); };
  const auto slower = functions_where(
      summary, [&](const FunctionSummary& function) { return std::ranges::any_of(function.backends, is_regression); });
  if (!slower.empty()) reasons.push_back("too slow in " + counted(slower.size(), "function"));
  if (!objections_to_application(summary).empty()) reasons.emplace_back("too slow for the application");
  const auto reduced = functions_where(summary, [&](const FunctionSummary& function) {
    for (size_t i = 0; i < function.backends.size(); ++i) {
      if (lacks_times(function, i, summary)) return true;
    }
    return function.has_lost_coverage();
  });
  if (!reduced.empty()) reasons.push_back("coverage lost in " + counted(reduced.size(), "function"));
  if (!end.surprises.empty()) reasons.emplace_back("the run differs from its baseline");
  return reasons;
}

std::vector<std::string> gaps_in(const Summary& summary) {
  std::vector<std::string> gaps;
  if (const auto names = functions_not_run(summary); !names.empty())
    gaps.push_back(fmt::format("no case of {} was run", some_functions(names)));
  for (size_t i = 0; i < summary.run.backends.size(); ++i) {
    const auto names = functions_where(summary, [&](const FunctionSummary& function) {
      const Totals& own = function.backends[i].totals;
      return own[Status::unsupported] > 0 && own.executed() == 0 && on_all_backends(function).executed() > 0;
    });
    if (!names.empty()) gaps.push_back(fmt::format("{} ran no case of {}", summary.label(i), some_functions(names)));
  }
  const auto unchecked = functions_where(summary, [](const FunctionSummary& function) {
    const Totals totals = on_all_backends(function);
    return totals[Status::unchecked] > 0 && !has_checked_values(totals);
  });
  if (!unchecked.empty() && has_checked_values(summary.end.totals))
    gaps.push_back(fmt::format("no result of {} was checked", some_functions(unchecked)));
  return gaps;
}

}  // namespace

Phrase verdict_of(const Summary& summary, const EndRecord& end) {
  if (!end.errors.empty()) return {"INCOMPLETE", Tone::bad};
  if (summary.settings.is_required && !summary.obstacles.empty()) return {"CANNOT COMPARE", Tone::bad};
  const ExitStatus status = summary.judged(end).exit_status();
  if (status != ExitStatus::ok) return {status == ExitStatus::failure ? "FAILED" : "NO CASE WAS EXECUTED", Tone::bad};
  if (end.undecided_failures > 0) return {"UNDECIDED", Tone::caution};
  if (has_checked_values(end.totals))
    return lacks_part_of_suite(summary) ? Phrase{"PARTIAL", Tone::caution} : Phrase{"OK", Tone::good};
  return {end.totals[Status::unchecked] > 0 ? "UNCHECKED" : "ESTIMATED", Tone::caution};
}

std::vector<std::string> caveats_of(const RunRecord& run, const EndRecord& end, uint64_t composed) {
  std::vector<std::string> caveats;
  if (composed > 0) caveats.push_back(counted(composed, "case") + " composed of other calls");
  if (end.resumed > 0) caveats.push_back(counted(end.resumed, "case") + " came from the file that was resumed");
  for (const auto& backend : run.backends) {
    if (!backend.fallback.empty()) caveats.push_back(fmt::format("{} fell back: {}", backend.label, backend.fallback));
  }
  return caveats;
}

std::string basis_of(const Summary& summary, const EndRecord& end, uint64_t composed) {
  auto parts = other_failures(summary, end);
  parts.push_back(describe(end.totals));
  if (summary.times.are_winners && end.totals.all() == summary.end.totals.all())
    parts.back() += ", counting only failures and each problem's fastest choice";
  if (end.known_failures > 0) parts.push_back("the baseline expects " + counted(end.known_failures, "failure"));
  if (end.undecided_failures > 0) parts.push_back(counted(end.undecided_failures, "failure") + " may be old or new");
  std::ranges::move(caveats_of(summary.run, end, composed), std::back_inserter(parts));
  std::ranges::move(gaps_in(summary), std::back_inserter(parts));
  return fmt::to_string(fmt::join(parts, "; "));
}

}  // namespace ksweep

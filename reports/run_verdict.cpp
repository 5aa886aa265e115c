#include "reports/run_verdict.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "reports/console.hpp"

namespace ksweep {

Phrase verdict_of(const Summary& summary, const EndRecord& end) {
  if (!end.errors.empty()) return {"INCOMPLETE", Tone::bad};
  if (summary.settings.is_required && !summary.obstacles.empty()) return {"CANNOT COMPARE", Tone::bad};
  const ExitStatus status = summary.judged(end).exit_status();
  if (status != ExitStatus::ok) return {status == ExitStatus::failure ? "FAILED" : "NO CASE WAS EXECUTED", Tone::bad};
  if (has_checked_values(end.totals)) return {"OK", Tone::good};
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

std::string basis_of(const Summary& summary) {
  std::string text = describe(summary.end.totals);
  for (const auto& caveat : caveats_of(summary.run, summary.end, summary.composed())) text += "; " + caveat;
  return text;
}

}  // namespace ksweep

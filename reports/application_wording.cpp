#include "reports/application_wording.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.hpp"
#include "reports/compare/conclusions.hpp"

namespace ksweep {
namespace {

using Ranking = Application::Ranking;

std::string calls_text(double calls) { return counted(static_cast<uint64_t>(std::min(calls, 1e19)), "call"); }

std::string application_time(double seconds) {
  if (seconds >= 10) return duration_text(seconds);
  if (seconds >= 0.9995) return fmt::format("{:.3g} s", seconds);
  return seconds >= 0.9995e-3 ? fmt::format("{:.3g} ms", seconds * 1e3) : fmt::format("{:.3g} us", seconds * 1e6);
}

Phrase times_remark(const Ranking& ranking, const Summary& summary) {
  std::vector<std::string> times;
  for (const auto& [backend, seconds] : ranking.places)
    times.push_back(fmt::format("{} {}{}", summary.label(backend), application_time(seconds),
                                summary.application.is_composed(backend) ? " (with composed calls)" : ""));
  const auto calls = ranking.calls < ranking.all_calls
                         ? fmt::format("{} of the application's {}", with_commas(static_cast<uint64_t>(ranking.calls)),
                                       calls_text(ranking.all_calls))
                         : "the application's " + calls_text(ranking.calls);
  return {fmt::format("{} for {}, weighted by their counts: {}.", ranking.is_modelled ? "Modelled time" : "Time", calls,
                      fmt::join(times, ", "))};
}

// A backend that gets a call wrong does not win, however fast it is.
Phrase winner_remark(Ranking ranking, const Summary& summary) {
  std::erase_if(ranking.places, [&](const Ranking::Place& place) {
    return std::ranges::any_of(
        ranking.gaps, [&](const Ranking::Gap& gap) { return gap.backend == place.backend && gap.wrong_calls > 0; });
  });
  if (ranking.places.empty()) return {"No backend got all of this application's calls right.", Tone::bad};
  const auto& best = ranking.places[0];
  if (ranking.places.size() == 1)
    return {fmt::format("Only {} got none of this application's calls wrong.", summary.label(best.backend))};

  const char* scope = ranking.calls < ranking.all_calls ? "those calls" : "this application";
  std::vector<size_t> level;
  for (const auto& [backend, seconds] : ranking.places) {
    if (seconds <= best.seconds * (1 + (ranking.is_modelled ? 0 : least_measured_difference))) level.push_back(backend);
  }
  if (level.size() > 1)
    return {fmt::format("Fastest for {}: {}, within noise of each other.", scope, labels_of(level, summary))};
  const auto& next = ranking.places[1];
  return {fmt::format("Fastest for {}: {}; {} takes {:.2f} times as long.", scope, summary.label(best.backend),
                      summary.label(next.backend), next.seconds / best.seconds),
          Tone::good};
}

}  // namespace

std::vector<Phrase> application_remarks(const Summary& summary) {
  if (!summary.application.has_counts()) return {};
  const Ranking ranking = summary.application.ranking();
  if (ranking.places.empty())
    return {{"With --time, this would say which is fastest for the application.", Tone::faint}};
  std::vector<Phrase> remarks;
  for (const auto& [backend, wrong, missing] : ranking.gaps) {
    const auto note = [&, label = summary.label(backend)](const char* what, double calls, Tone tone) {
      if (calls > 0)
        remarks.push_back({fmt::format("{} {} {} of the application.", label, what, calls_text(calls)), tone});
    };
    note("fails", wrong, Tone::bad);
    note("has no time for", missing, Tone::caution);
  }
  if (ranking.has_unlike_times) {
    remarks.push_back({"The times were not taken alike, so no backend is named the fastest.", Tone::caution});
  } else if (ranking.places.size() > 1 && ranking.calls > 0) {
    remarks.push_back(times_remark(ranking, summary));
    remarks.push_back(winner_remark(ranking, summary));
  }
  return remarks;
}

}  // namespace ksweep

#include "reports/application_wording.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <span>

#include "base/text.hpp"
#include "reports/compare/conclusions.hpp"

namespace ksweep {
namespace {

using Ranking = Application::Ranking;

// A library may be ten times slower at those calls, and so change a total by as much as the noise that is allowed.
constexpr double negligible_share = least_measured_difference / 10;

std::string calls_text(double calls) { return counted(static_cast<uint64_t>(std::min(calls, 1e19)), "call"); }

double total_of(const CountsByName& counts) {
  double total = 0;
  for (const auto& entry : counts) total += static_cast<double>(entry.second);
  return total;
}

// The most called first.
std::string routines_text(const CountsByName& counts) {
  std::vector<std::pair<std::string, uint64_t>> routines(counts.begin(), counts.end());
  std::ranges::stable_sort(routines, std::greater(), [](const auto& routine) { return routine.second; });
  constexpr size_t most_named = 6;
  std::vector<std::string> names;
  for (const auto& [name, count] : std::span(routines).first(std::min(most_named, routines.size())))
    names.push_back(count > 0 ? fmt::format("{} ({})", name, with_commas(count)) : name);
  if (routines.size() > most_named) names.push_back(counted(routines.size() - most_named, "other routine"));
  return prose_list(names, "and");
}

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

  if (ranking.time_share < 0.5) {
    return {"The other calls take most of the time, so no backend is named the fastest.", Tone::caution};
  }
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

std::string unreplayed_text(const UnreplayedCalls& calls) {
  const std::string time = calls.time_share >= 1 ? ""
                           : calls.time_share < 0.001
                               ? ", and took less than 0.1% of the recorded time"
                               : fmt::format(", and took {:.1f}% of the recorded time", calls.time_share * 100);
  return fmt::format("{} cannot be replayed{}: {}", calls_text(total_of(calls.counts)), time,
                     routines_text(calls.counts));
}

std::vector<Phrase> application_remarks(const Summary& summary) {
  if (!summary.application.has_counts()) return {};
  std::vector<Phrase> remarks;
  const UnreplayedCalls& unreplayed = summary.run.unreplayed;
  const CountsByName& unrun = summary.application.unrun_calls();
  const bool lacks_much = unreplayed.time_share > negligible_share;
  if (!unreplayed.counts.empty())
    remarks.push_back({unreplayed_text(unreplayed) + ".", lacks_much ? Tone::caution : Tone::faint});
  if (!unrun.empty()) {
    remarks.push_back(
        {fmt::format("No backend ran {} of the application: {}.", calls_text(total_of(unrun)), routines_text(unrun)),
         Tone::caution});
  }
  const Ranking ranking = summary.application.ranking();
  const bool is_partial = lacks_much || !unrun.empty();
  if (ranking.places.empty()) {
    if (!is_partial)
      remarks.push_back({"With --time, this would say which is fastest for the application.", Tone::faint});
    return remarks;
  }
  for (const auto& [backend, wrong, missing] : ranking.gaps) {
    const auto note = [&, label = summary.label(backend)](const char* what, double calls, Tone tone) {
      if (calls > 0)
        remarks.push_back({fmt::format("{} {} {} of the application.", label, what, calls_text(calls)), tone});
    };
    note("fails", wrong, Tone::bad);
    note("has no time for", missing, Tone::caution);
  }
  if (is_partial) {
    remarks.push_back({"The calls that were not run may matter, so no backend is named the fastest.", Tone::caution});
  } else if (ranking.has_unlike_times) {
    remarks.push_back({"The times were not taken alike, so no backend is named the fastest.", Tone::caution});
  } else if (ranking.places.size() > 1 && ranking.calls > 0) {
    remarks.push_back(times_remark(ranking, summary));
    remarks.push_back(winner_remark(ranking, summary));
  }
  return remarks;
}

}  // namespace ksweep

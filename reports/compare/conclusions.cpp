#include "reports/compare/conclusions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "reports/compare/coverage.hpp"

namespace ksweep {
namespace {

template <class Predicate>
bool any_speed(const Summary& summary, size_t backend, Predicate holds) {
  return std::ranges::any_of(summary.functions, [&](const FunctionSummary& function) {
    const SpeedTally& speed = function.backends[backend].speed;
    return speed.count() > 0 && holds(speed.overall());
  });
}

std::optional<std::string> seed_obstacle(const Summary& summary) {
  const auto& origins = summary.settings.origins;
  if (std::ranges::all_of(origins, [&](const Origin& origin) { return origin.seed == origins[0].seed; }))
    return std::nullopt;
  std::vector<std::string> seeds;
  for (size_t i = 0; i < origins.size(); ++i)
    seeds.push_back(fmt::format("{} for {}", origins[i].seed, summary.label(i)));
  return fmt::format("the runs had different seeds ({}), so their answers cannot be compared; rerun with one --seed",
                     prose_list(seeds, "and"));
}

std::string too_slow(size_t backend, const Summary& summary) {
  return fmt::format("{} is slower than {} by more than the {:.4g}% allowed", summary.label(backend), summary.label(0),
                     100 * (*summary.settings.max_time_ratio - 1));
}

// It leads with the mean only if that is over the limit itself.
std::string regression_text(const FunctionSummary& function, size_t backend, const Summary& summary) {
  const SpeedTally& speed = function.backends[backend].speed;
  const SpeedRatio mean = speed.overall();
  const auto cases = fmt::format("{} of {}", with_commas(speed.cases_over_limit()), counted(speed.count(), "case"));
  const char* modelled = mean.is_modelled ? "modelled " : "";
  std::string text = mean.pace == Pace::slower && mean.ratio > *summary.settings.max_time_ratio
                         ? fmt::format("{}: {}: {:.2f} times its {}time on average, with {} over the limit",
                                       function.name, too_slow(backend, summary), mean.ratio, modelled, cases)
                         : fmt::format("{}: in {}{}, {}", function.name, cases, mean.is_modelled ? " (modelled)" : "",
                                       too_slow(backend, summary));
  if (speed.slowest().ratio > 0)
    text += fmt::format("; the worst takes {:.2f} times as long: {}", speed.slowest().ratio, speed.slowest().text);
  return text;
}

std::optional<std::string> coverage_objection(const FunctionSummary& function, size_t backend, const Summary& summary) {
  const BackendTally& tally = function.backends[backend];
  if (const auto earlier = tally.coverage_lost_against) {
    return fmt::format("{}: lost coverage: {} executed {}, and {} only {}", function.name, summary.label(*earlier),
                       counted(function.backends[*earlier].problems_run, "problem"), summary.label(backend),
                       with_commas(tally.problems_run));
  }
  if (!lacks_times(function, backend, summary)) return std::nullopt;
  return fmt::format("{}: --max-slowdown lacks times: {} timed {}, and {} only {}", function.name, summary.label(0),
                     counted(function.backends[0].problems_timed, "problem"), summary.label(backend),
                     with_commas(tally.problems_timed));
}

}  // namespace

std::string labels_of(const std::vector<size_t>& backends, const Summary& summary) {
  if (backends.size() > 3 && backends.size() == summary.run.backends.size())
    return fmt::format("all {} backends", backends.size());
  std::vector<std::string> labels;
  for (const size_t backend : backends) labels.push_back(summary.label(backend));
  return prose_list(labels, "and");
}

std::vector<std::string> reasons_to_rerun(const Summary& summary) {
  std::vector<std::string> reasons;
  const auto add = [&](bool FunctionSummary::*holds, std::string_view reason) {
    std::vector<std::string> names;
    for (const auto& function : summary.functions) {
      if (function.*holds) names.push_back(function.name);
    }
    if (!names.empty())
      reasons.push_back(fmt::format("answers of {} were not compared, since {}", prose_list(names, "and"), reason));
  };
  add(&FunctionSummary::has_other_inputs,
      "the runs gave them different inputs; rerun with one version of ksweep and the same families");
  add(&FunctionSummary::has_coarse_sketch,
      "an earlier version of ksweep recorded too little of them to show that they agree; rerun with this one");
  return reasons;
}

std::vector<std::string> obstacles_in(const Summary& summary, const std::vector<bool>& has_overlap) {
  if (!summary.compares()) return {"there is only one backend to compare; name a second results file"};
  std::vector<std::string> obstacles;
  const auto seeds = seed_obstacle(summary);
  if (seeds) obstacles.push_back(*seeds);

  std::vector<size_t> apart;
  bool has_ratio = false;
  bool has_verdict = false;
  for (size_t i = 0; i < has_overlap.size(); ++i) {
    if (!has_overlap[i]) apart.push_back(i);
    has_ratio |= any_speed(summary, i, [](const SpeedRatio&) { return true; });
    has_verdict |= any_speed(summary, i, [](const SpeedRatio& speed) { return is_verdict(speed.pace); });
  }
  if (!apart.empty()) {
    obstacles.push_back(fmt::format("{} {} no case in common{}", labels_of(apart, summary),
                                    apart.size() == 1 ? "has" : "have",
                                    apart.size() < has_overlap.size() ? " with the others" : ""));
  } else if (summary.count(Agreement::agree) + summary.count(Agreement::differ) == 0 && !seeds) {
    if (!reasons_to_rerun(summary).empty()) {
      if (!has_ratio) obstacles.emplace_back("no answer and no time could be compared");
    } else if (summary.count(Agreement::uncompared) > 0) {
      obstacles.emplace_back("the cases in common have neither a check, a digest nor a sketch to compare");
    } else if (!has_ratio) {
      obstacles.emplace_back("the backends computed no case in common");
    }
  }
  if (summary.settings.max_time_ratio && !has_verdict) {
    obstacles.emplace_back(has_ratio ? "--max-slowdown needs times that were taken alike, not a model's against "
                                       "measured ones or cold caches against warm"
                                     : "--max-slowdown needs cases that passed and were timed (--time) in both runs");
  }
  return obstacles;
}

std::vector<std::string> objections_to(const FunctionSummary& function, const Summary& summary) {
  std::vector<std::string> objections;
  if (const auto& dispute = function.smallest_dispute) {
    objections.push_back(fmt::format(
        "{}: answers differ on {} that no check caught, such as {} ({})", function.name,
        counted(function.disputed, "problem"), dispute->text,
        dispute->wrong.empty() ? "nothing shows who is wrong" : "wrong: " + labels_of(dispute->wrong, summary)));
  }
  for (size_t i = 0; i < function.backends.size(); ++i) {
    if (const auto lost = coverage_objection(function, i, summary)) objections.push_back(*lost);
    if (function.backends[i].speed.is_regression()) objections.push_back(regression_text(function, i, summary));
  }
  return objections;
}

std::vector<std::string> objections_to_application(const Summary& summary) {
  std::vector<std::string> objections;
  const auto limit = summary.settings.max_time_ratio;
  if (!limit || !summary.application.has_counts()) return objections;
  for (size_t i = 1; i < summary.run.backends.size(); ++i) {
    const auto speed = summary.application.speed_against_first(i);
    if (!speed || speed->ratio <= *limit || std::log(speed->ratio) <= speed->noise) continue;
    objections.push_back(
        fmt::format("the application: {}: {:.2f} times its time, with the calls weighted by their counts",
                    too_slow(i, summary), speed->ratio));
  }
  return objections;
}

std::vector<std::string> objections_in(const Summary& summary) {
  std::vector<std::string> objections;
  for (const auto& function : summary.functions)
    std::ranges::move(objections_to(function, summary), std::back_inserter(objections));
  std::ranges::move(objections_to_application(summary), std::back_inserter(objections));
  return objections;
}

}  // namespace ksweep

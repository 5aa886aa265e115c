#include "reports/times/times.hpp"

#include <algorithm>
#include <cmath>

namespace ksweep {
namespace {

// The text settles ties, so that the order of arrival does not matter.
void note_extreme(std::optional<Extremes>& extremes, double value, std::string_view text) {
  if (!extremes) extremes = {{value, std::string(text)}, {value, std::string(text)}};
  const auto replace_if = [&](Extremes::End& end, bool is_beyond) {
    if (is_beyond || (value == end.value && text < end.text)) end = {value, std::string(text)};
  };
  replace_if(extremes->least, value < extremes->least.value);
  replace_if(extremes->greatest, value > extremes->greatest.value);
}

void note_extremes(BackendExtremes& extremes, const Entry& entry, const Timing& timing) {
  note_extreme(extremes.seconds, timing.seconds, entry.text);
  if (timing.operations > 0)
    note_extreme(extremes.operations_per_second, timing.operations / timing.seconds, entry.text);
  if (timing.bytes > 0) note_extreme(extremes.bytes_per_second, timing.bytes / timing.seconds, entry.text);
  if (entry.speed && is_verdict(entry.speed->pace)) note_extreme(extremes.ratio, entry.speed->ratio, entry.text);
  const auto& metrics = entry.outcome->metrics;
  for (size_t i = 0, noted = 0; i < metrics.size() && noted < most_shown_metrics; ++i) {
    if (std::isnan(metrics[i])) continue;
    note_extreme(extremes.metrics[i], metrics[i], entry.text);
    ++noted;
  }
}

void note_range(FunctionTimes& function, const Entry& entry, const Timing& timing, double size) {
  function.has_operations |= timing.operations > 0;
  function.has_bytes |= timing.bytes > 0;
  function.is_compute_bound |= timing.operations > timing.bytes;
  constexpr double rounding = 1e-9;  // the size is a geometric mean
  const int power = size > 0 ? static_cast<int>(std::ceil(std::log2(size) - rounding)) : -1;
  const auto& speed = entry.speed;
  function.ranges[{power, entry.backend}].add(
      {.cases = 1,
       .least_size = size,
       .greatest_size = size,
       .shortest = timing.seconds,
       .longest = timing.seconds,
       .logarithms = std::log(timing.seconds),
       .most_operations_per_second = timing.operations / timing.seconds,
       .most_bytes_per_second = timing.bytes / timing.seconds,
       .ratios = speed ? 1U : 0U,
       .ratio_logarithms = speed ? std::log(speed->ratio) : 0,
       .unlike = speed && !is_verdict(speed->pace) ? std::optional(speed->pace) : std::nullopt,
       .is_modelled = timing.clock == Clock::modelled,
       .is_composed = !entry.outcome->composed.empty(),
       .is_throttled = timing.clock_share < 1});
}

void note_options(FunctionTimes& function, const std::vector<NamedValue>& options) {
  ++function.cases;
  for (size_t place = 0; place < options.size(); ++place) {
    const auto& [name, value] = options[place];
    auto& seen = function.options.try_emplace(name, FunctionTimes::SeenOption{value, place}).first->second;
    seen.place = std::max(seen.place, place);
    seen.varies |= value != seen.first_value;
    ++seen.cases;
  }
}

bool are_same_options(const std::vector<NamedValue>& left, const std::vector<NamedValue>& right) {
  return std::ranges::is_permutation(left, right, [](const NamedValue& one, const NamedValue& other) {
    return one.name == other.name && one.value == other.value;
  });
}

}  // namespace

void TimeRange::add(const TimeRange& other) {
  cases += other.cases;
  least_size = std::min(least_size, other.least_size);
  greatest_size = std::max(greatest_size, other.greatest_size);
  shortest = std::min(shortest, other.shortest);
  longest = std::max(longest, other.longest);
  logarithms += other.logarithms;
  most_operations_per_second = std::max(most_operations_per_second, other.most_operations_per_second);
  most_bytes_per_second = std::max(most_bytes_per_second, other.most_bytes_per_second);
  ratios += other.ratios;
  ratio_logarithms += other.ratio_logarithms;
  if (other.unlike) unlike = other.unlike;
  is_modelled |= other.is_modelled;
  is_composed |= other.is_composed;
  is_throttled |= other.is_throttled;
}

bool Times::wants(const Outcome& outcome) const {
  if (is_failure(outcome.status)) return were_asked_for && !are_winners;
  if (!outcome.timing) return are_winners;
  return were_asked_for || are_winners || outcome.timing->clock == Clock::measured ||
         outcome.status == Status::estimated;
}

void Times::add(const JoinedProblem& problem, const SizeOptions& sizes) {
  const auto is_wanted = [&](const Entry& entry) { return wants(*entry.outcome); };
  if (std::ranges::none_of(problem.entries, is_wanted)) return;
  FunctionTimes& function = functions[std::string(problem.function)];
  const double size = scale_of(problem.function, problem.entries[0].text, sizes).size;

  // Backends share a row if they ran the problem with the same options.
  const size_t first_row = cases.size();
  for (const Entry& entry : problem.entries) {
    const Outcome& outcome = *entry.outcome;
    if (are_winners && is_failure(outcome.status)) continue;
    auto options = options_in_text(entry.text);
    note_options(function, options);
    const auto timing = entry.is_ranked() ? outcome.timing : std::nullopt;
    if (timing) {
      note_range(function, entry, *timing, size);
      note_extremes(extremes[entry.backend], entry, *timing);
      are_all_modelled &= timing->clock == Clock::modelled;
      are_all_cold &= timing->cold_caches;
    }
    if (case_count > most_cases) continue;
    auto row =
        std::find_if(cases.begin() + static_cast<std::ptrdiff_t>(first_row), cases.end(), [&](const auto& other) {
          return !other.results.contains(entry.backend) && are_same_options(other.options, options);
        });
    if (row == cases.end()) {
      row = cases.insert(row, {entry.index, std::string(problem.function), std::move(options)});
      ++case_count;
    }
    const Status status = entry.is_wrong && !is_failure(outcome.status) ? Status::fail : outcome.status;
    row->results.emplace(entry.backend,
                         TimedResult{status, timing, outcome.metrics, entry.speed, !outcome.composed.empty()});
  }
  if (case_count > most_cases) cases.clear();
}

}  // namespace ksweep

#include "reports/html/plot_bins.hpp"

#include <algorithm>

#include "reports/compare/case_text.hpp"

namespace ksweep {

void Spread::add(double value) {
  if (!(value > 0) || !std::isfinite(value)) return;
  ++count_;
  logarithms_ += std::log(value);
  least_ = std::min(least_, value);
  most_ = std::max(most_, value);
}

void PlotBins::add(const JoinedProblem& problem, const SizeOptions& sizes) {
  std::optional<CaseScale> scale;
  for (const Entry& entry : problem.entries) {
    const Outcome& outcome = *entry.outcome;
    if (!entry.is_ranked() && !outcome.error) continue;
    if (!scale) scale = scale_of(problem.function, entry.text, sizes);
    if (!(scale->size > 0)) return;
    constexpr double bins_in_an_octave = 4;
    const auto place = static_cast<int>(std::lround(std::log2(scale->size) * bins_in_an_octave));
    Bin& bin = series_[{std::string(problem.function), entry.backend}][place];
    bin.size.add(scale->size);
    bin.error.add(outcome.error.value_or(0));
    if (!entry.is_ranked()) continue;
    const Timing& timing = *outcome.timing;
    bin.seconds.add(timing.seconds);
    bin.gflops.add((timing.operations > 0 ? timing.operations : scale->operations) / timing.seconds / 1e9);
    bin.gbps.add(timing.bytes / timing.seconds / 1e9);
  }
}

}  // namespace ksweep

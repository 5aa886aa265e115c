#include "reports/html/extreme_cases.hpp"

#include <algorithm>
#include <cmath>

namespace ksweep {
namespace {

constexpr size_t slowdowns_of_function = 10;
constexpr size_t slowdowns_of_run = 200;

}  // namespace

double gflops_of(const Timing& timing, const CaseScale& scale) {
  return (timing.operations > 0 ? timing.operations : scale.operations) / timing.seconds / 1e9;
}

void ExtremeCases::keep_greatest(std::vector<Leader>& leaders, size_t place, double value, const Render& render) {
  if (std::isnan(value)) return;
  if (place >= leaders.size()) leaders.resize(place + 1);
  if (leaders[place].row == nullptr || value > leaders[place].value) leaders[place] = {value, render()};
}

void ExtremeCases::offer(std::string_view function, const Entry& entry, const CaseScale& scale, const Render& render) {
  auto found = leaders_.find(function);
  if (found == leaders_.end()) found = leaders_.try_emplace(std::string(function)).first;
  Leaders& own = found->second[entry.backend];
  const Outcome& outcome = *entry.outcome;
  if (outcome.status == Status::pass && outcome.error)
    keep_greatest(own.errors, static_cast<size_t>(std::log2(std::max(1.0, scale.size))), *outcome.error, render);
  if (!entry.is_ranked()) return;

  size_t place = 0;
  const auto keep_both_ends = [&](double value) {
    keep_greatest(own.figures, place++, value, render);
    keep_greatest(own.figures, place++, -value, render);
  };
  const Timing& timing = *outcome.timing;
  for (const double value : {timing.seconds, gflops_of(timing, scale), timing.bytes / timing.seconds, scale.size,
                             entry.speed ? entry.speed->ratio : std::nan("")})
    keep_both_ends(value);
  for (const double metric : outcome.metrics) keep_both_ends(metric);

  if (!entry.speed || entry.speed->pace != Pace::slower) return;
  const auto keep_worst = [&](Slowdowns& worst, size_t most) {
    if (worst.size() < most || entry.speed->ratio > worst.begin()->first) worst.emplace(entry.speed->ratio, render());
    if (worst.size() > most) worst.erase(worst.begin());
  };
  keep_worst(own.slowdowns, slowdowns_of_function);
  keep_worst(slowdowns_, slowdowns_of_run);
}

void ExtremeCases::append_to(std::vector<const PageRow*>& rows) const {
  for (const auto& [ratio, row] : slowdowns_) rows.push_back(row.get());
  for (const auto& [function, backends] : leaders_) {
    for (const auto& [backend, own] : backends) {
      for (const auto& [ratio, row] : own.slowdowns) rows.push_back(row.get());
      for (const auto* leaders : {&own.figures, &own.errors}) {
        for (const Leader& leader : *leaders) {
          if (leader.row != nullptr) rows.push_back(leader.row.get());
        }
      }
    }
  }
}

}  // namespace ksweep

#include "reports/times/figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.hpp"

namespace ksweep {
namespace {

struct TimeUnit {
  std::string_view name;
  double seconds;
};
constexpr std::array<TimeUnit, 4> time_units{{{"s", 1}, {"ms", 1e-3}, {"us", 1e-6}, {"ns", 1e-9}}};

// A name such as tokens_per_s or bytes_per_ns is a rate.
const TimeUnit* time_unit_of(std::string_view metric) {
  const size_t last = metric.rfind('_');
  if (last == std::string_view::npos || metric.substr(0, last).ends_with("_per")) return nullptr;
  const auto* const unit = std::ranges::find(time_units, metric.substr(last + 1), &TimeUnit::name);
  return unit != time_units.end() ? unit : nullptr;
}

// So that 999.7 with three digits counts as 1000.
double rounded_to(int digits, double value) {
  const double step = std::pow(10, std::floor(std::log10(std::abs(value))) + 1 - digits);
  return std::isnormal(step) ? std::round(value / step) * step : value;
}

}  // namespace

std::string figure_text(double value, int digits) {
  const double size = std::abs(rounded_to(digits, value));
  if (!(size >= 1e-4 && size < 1e15)) return fmt::format("{:.{}g}", value, digits);
  const int decimals = digits - 1 - static_cast<int>(std::floor(std::log10(size) + 1e-9));
  if (decimals > 0) return fmt::format("{:.{}f}", value, decimals);
  return (value < 0 ? "-" : "") + with_commas(std::llround(std::abs(value)));
}

std::string time_text(double seconds, int digits) {
  const double size = std::abs(rounded_to(digits, seconds)) * (1 + 1e-9);
  const auto* const unit =
      std::find_if(time_units.begin(), time_units.end() - 1, [&](const TimeUnit& one) { return size >= one.seconds; });
  return fmt::format("{} {}", figure_text(seconds / unit->seconds, digits), unit->name);
}

bool is_time_metric(std::string_view name) { return time_unit_of(name) != nullptr; }

std::string metric_heading(std::string_view name) {
  return is_time_metric(name) ? fmt::format("{} time", name.substr(0, name.rfind('_'))) : std::string(name);
}

std::string metric_text(std::string_view name, double value) {
  if (std::isnan(value)) return "";
  if (const auto* unit = time_unit_of(name)) return time_text(value * unit->seconds, modelled_digits);
  return figure_text(value, value == std::round(value) ? 1 : modelled_digits);
}

}  // namespace ksweep

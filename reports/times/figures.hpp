// Numbers as a table of times shows them.
#pragma once

#include <string>
#include <string_view>

namespace ksweep {

// A model has no noise, so one more of its digits means something.
inline constexpr int modelled_digits = 4;

// With this many significant digits, or all of the whole part: "0.0123", "1.20", "13,486".
std::string figure_text(double value, int digits = 3);
// "850 ns", "41.3 us", "1.46 ms", "2.00 s"
std::string time_text(double seconds, int digits = 3);

// A metric whose name ends in a unit of time is shown as a time: host_ns is the column "host time", with "140 us".
bool is_time_metric(std::string_view name);
std::string metric_heading(std::string_view name);
// Empty for NaN. A whole number is given in full.
std::string metric_text(std::string_view name, double value);

}  // namespace ksweep

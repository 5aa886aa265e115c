#pragma once

#include <cmath>
#include <limits>

#include "support/program.hpp"

namespace ksweep::test {

// NaN if the case has no such metric.
inline double metric(const Record& record, const std::string& name) {
  const std::string metrics = record["metrics"];
  const size_t place = metrics.find('"' + name + "\":");
  return place == std::string::npos ? std::numeric_limits<double>::quiet_NaN()
                                    : std::stod(metrics.substr(place + name.size() + 3));
}

inline doctest::Approx near(double value) { return doctest::Approx(value).epsilon(1e-9).scale(1e-300); }

// The cases of a run on pim_model, in order.
inline std::vector<Record> modelled(const std::string& arguments) {
  const auto result = Folder().results("run -b pim_model -j 1 " + arguments);
  REQUIRE_MESSAGE(!result.of_type("case").empty(), result.err);
  return result.of_type("case");
}

}  // namespace ksweep::test

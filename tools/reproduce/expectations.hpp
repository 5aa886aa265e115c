// Finds out what a function's check expects, by running it on outputs that are made up and listening to its log.
#pragma once

#include "function/check_log.hpp"
#include "function/meaning.hpp"
#include "tools/reproduce/case_values.hpp"

namespace ksweep {

// Hears nothing, unless a function is overridden. One that has heard enough throws Enough.
class QuietLog : public CheckLog {
 public:
  struct Enough {};

  void element(const Elements& /*output*/, int64_t /*row*/, int64_t /*column*/, Scalar /*expected*/,
               double /*bound*/) override {}
  void value(std::string_view /*name*/, int64_t /*at*/, Scalar /*got*/, Scalar /*expected*/,
             double /*bound*/) override {}
  void residual(std::string_view /*name*/, long double /*norm*/, long double /*limit*/,
                const std::function<std::vector<Formula>()>& /*formulas*/) override {}
};

struct Judging {
  const Meaning* meaning = nullptr;
  Allowances allowances;

  // Runs the check on all of `values`, and returns what it found wrong.
  std::string run(const CaseValues& values, CheckLog& log) const;
};

// `values` has all its inputs and outputs. The residuals get no formulas.
Expectations expectations_of(const Judging& judging, const CaseValues& values);

}  // namespace ksweep

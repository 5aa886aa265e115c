#pragma once

#include <span>
#include <vector>

#include "protocol/settings.hpp"
#include "results/records.hpp"

namespace ksweep {

// Runs the cases that a diagnosis makes up. In the program it is a worker; a unit test gives a function instead.
class CaseRunner {
 public:
  CaseRunner() = default;
  CaseRunner(const CaseRunner&) = delete;
  CaseRunner& operator=(const CaseRunner&) = delete;
  virtual ~CaseRunner() = default;

  // Runs the cases in turn. Fewer outcomes than cases mean that the process ended.
  virtual std::vector<Outcome> run_each(std::span<const Case> cases, const CaseSettings& settings) = 0;
  virtual void restart() = 0;
  // Whether the next case will be the first of its process.
  virtual bool is_fresh() const = 0;
  // Whether a new process has to open a device or compile kernels.
  virtual bool starts_slowly() const { return false; }
  // A steady clock.
  virtual double seconds() const = 0;
};

}  // namespace ksweep

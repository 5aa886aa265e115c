// How a tool adds flags to `run` and `sweep`.
#pragma once

#include <memory>

#include "base/registry.hpp"
#include "cli/run_flags.hpp"
#include "cli/selection.hpp"

namespace ksweep {

// The commands call these in this order. `sweep` calls only the first and the last.
class RunAddition {
 public:
  RunAddition() = default;
  RunAddition(const RunAddition&) = delete;
  RunAddition& operator=(const RunAddition&) = delete;
  virtual ~RunAddition() = default;

  virtual void add_flags(std::vector<Flag>& flags, bool is_sweep) = 0;
  // Before the backends open. It adds the files that it reads to the selection's.
  virtual void prepare(Selection& /*selection*/, SessionSettings& /*settings*/) {}
  // It may change the cases of one backend.
  virtual void adjust(const Backend& /*backend*/, std::vector<BoundWalk>& /*walks*/) {}
  // Once the cases are known. A sink that it adds comes between the console and the verdict.
  virtual void begin(const std::vector<Assignment>& /*assignments*/, const SessionSettings& /*settings*/,
                     Sinks& /*sinks*/) {}
};

// Register one of these to add one.
using MakeRunAddition = std::unique_ptr<RunAddition> (*)();

template <class Addition>
std::unique_ptr<RunAddition> make_addition() {
  return std::make_unique<Addition>();
}

// One of each that is registered.
class RunAdditions {
 public:
  RunAdditions(std::vector<Flag>& flags, bool is_sweep);

  auto begin() const { return all_.begin(); }
  auto end() const { return all_.end(); }
  // RunFlags::execute, with their `begin`.
  ExitStatus execute(RunFlags& common, std::vector<Assignment>& assignments, const SessionSettings& settings,
                     const Invocation& invocation, std::vector<std::string> inputs, bool shows_failures) const;

 private:
  std::vector<std::unique_ptr<RunAddition>> all_;
};

}  // namespace ksweep

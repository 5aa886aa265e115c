#pragma once

#include <memory>
#include <span>

#include "supervisor/backend.hpp"

namespace ksweep {

// Whether each member that the host uses as an index or a length is within its range.
bool is_possible(const Outcome& outcome, const BackendInfo& backend);

// The host's handle on a worker. A crash or hang becomes the outcome of the case that was running, and drops the rest
// of its batch; the next batch starts a new process.
class Worker {
 public:
  explicit Worker(Backend& backend) : backend_(&backend) {}
  Worker(Worker&&) noexcept = default;
  Worker& operator=(Worker&&) = delete;
  ~Worker();

  // Whether the next case will be the first of its process.
  bool is_fresh() const { return process_ == nullptr; }
  bool is_busy() const { return is_busy_; }
  void restart();

  // At most SharedState::most_cases, to a worker that is not busy. They must stay where they are while it is.
  void submit(std::span<const Case> cases, const CaseSettings& settings);
  // Takes the next outcome of the batch, if there is one yet. Never blocks. Throws std::runtime_error if the code of
  // a family failed, since nothing can then be said of the backend.
  bool next_outcome(Outcome& outcome);
  // Sleeps until one of the workers has finished its batch, or for a moment.
  static void wait_for_any(std::span<const Worker* const> workers);

  // Runs the cases in turn, until the process dies.
  std::vector<Outcome> run_each(std::span<const Case> cases, const CaseSettings& settings);
  // The outcome of the last case. Nothing, if the process died before that one.
  std::optional<Outcome> run(std::span<const Case> cases, const CaseSettings& settings);

 private:
  bool read_outcome(Outcome& outcome);
  bool take_outcome(Outcome& outcome);

  Backend* backend_;
  std::unique_ptr<Process> process_;
  wire::Writer message_;
  bool is_busy_ = false;
  std::span<const Case> batch_;
  size_t awaited_ = 0;  // outcomes
  size_t bytes_read_ = 0;
  size_t taken_ = 0;  // outcomes
  CaseSettings settings_;
  int starts_ = 0;
  int cases_to_locate_ = 0;
  CaseSettings::Reach reach_ = CaseSettings::Reach::near;
  std::optional<Outcome> unlocated_;  // a crash on a device, whose case is running again
};

}  // namespace ksweep

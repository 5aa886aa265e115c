#pragma once

#include <deque>
#include <functional>
#include <optional>

#include "space/walk.hpp"
#include "supervisor/share.hpp"
#include "supervisor/worker.hpp"

namespace ksweep {

// Hands a share of a walk's cases to workers, in batches that take a few hundredths of a second each.
class Dispatcher {
 public:
  struct Finished {
    uint64_t index;
    const Case& subject;
    const Outcome& outcome;
    // The latest cases that the same process ran before this one, oldest first.
    const std::deque<uint64_t>& earlier;
  };

  struct Hooks {
    std::function<void(const Finished&)> finish;
    // The outcome of a case that is not to be run.
    std::function<std::optional<Outcome>(const Case&)> decide;
    // Whether a process that has run this function may have been damaged by it.
    std::function<bool(const OptionSpace&)> taints;
    // Called many times a second with the number of finished cases. After `false`, no more cases are handed out.
    std::function<bool(uint64_t)> carry_on;
  };

  Dispatcher(Backend& backend, const Walk& walk, Share& share, const CaseSettings& settings, int jobs, Hooks hooks);
  void run();

  // How many of a process's cases Finished::earlier holds, at most.
  static constexpr size_t most_remembered = 8192;

 private:
  struct Lane {
    Worker worker;
    std::vector<Case> cases{};  // never shrinks, so that the cases keep their memory
    std::vector<uint64_t> indices{};
    size_t finished = 0;
    std::deque<uint64_t> earlier{};
    const OptionSpace* latest_function = nullptr;
    int64_t submitted_at = 0;
  };

  bool has_more() const { return !returned_.empty() || share_->remaining() > 0; }
  void feed(Lane& lane);
  void collect(Lane& lane);
  void learn_pace(const Lane& lane);

  const Walk* walk_;
  Share* share_;
  CaseSettings settings_;
  Hooks hooks_;
  std::vector<Lane> lanes_;
  std::deque<uint64_t> returned_;  // from batches that were cut short
  uint64_t finished_ = 0;
  size_t batch_size_ = 1;
  Outcome outcome_;
};

}  // namespace ksweep

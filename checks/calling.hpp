// --calling, the option that says how a case is called again once it has passed. Each value has a check in this folder.
#pragma once

#include <string_view>

#include "worker/executor.hpp"

namespace ksweep {

namespace calling {
inline constexpr std::string_view once = "once";
inline constexpr std::string_view twice = "twice";
inline constexpr std::string_view repeatedly = "repeatedly";
inline constexpr std::string_view watching_modes = "watching-modes";
inline constexpr std::string_view after_loading = "after-loading";
inline constexpr std::string_view read_only = "read-only";
inline constexpr std::string_view concurrently = "concurrently";
inline constexpr std::string_view after_fork = "after-fork";
inline constexpr std::string_view on_small_stack = "on-small-stack";
inline constexpr std::string_view then_exit = "then-exit";
inline constexpr std::string_view on_real_data = "on-real-data";
inline constexpr std::string_view far_apart = "far-apart";
}  // namespace calling

inline constexpr const char* other_bits_trait = "the same call gives other bits the second time";

std::string_view calling_of(const Problem& problem);

// A check that applies to the cases with one value of --calling.
class CallingCheck : public ConductCheck {
 public:
  CallingCheck(const WorkerContext& worker, std::string_view value) : worker_(worker), value_(value) {}

  void after_pass(const Case& /*subject*/, const CaseSettings& settings, Outcome& outcome) final {
    if (applies()) check(settings, outcome);
  }

 protected:
  virtual void check(const CaseSettings& settings, Outcome& outcome) = 0;

  bool applies() const { return calling_of(executor().problem()) == value_; }
  const WorkerContext& worker() const { return worker_; }
  Executor& executor() const { return worker_.executor; }
  // Executor::call_again, for a case whose outputs are right. A failure replaces `outcome`. Its reason ends with
  // `when`, as does that of a crash or hang. Returns whether the call passed.
  bool passes_again(const CaseSettings& settings, std::string_view when, Outcome& outcome,
                    const std::function<void()>& calls) const;
  // A plain second call. Every value makes one, so that a fault in it has the simple rule "calling is not once".
  bool passes_again(const CaseSettings& settings, Outcome& outcome) const {
    return passes_again(settings, "when the call was repeated", outcome, [&] { executor().call(); });
  }
  // A call that must be right again, and is given a trait if its bits are not those of the one before.
  void compare_with_another_call(const CaseSettings& settings, Outcome& outcome) const;
  // For after_case: runs another case, and returns its outcome. A failure also replaces that in `outcome`, and its
  // reason ends with `how`.
  Outcome run_variant(const Case& variant, CaseSettings settings, std::string_view how, Outcome& outcome) const;

 private:
  WorkerContext worker_;
  std::string_view value_;
};

}  // namespace ksweep

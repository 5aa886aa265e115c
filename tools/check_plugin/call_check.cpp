// Calls each function. One that fails every case is blamed on the plugin. One that fails only some is taken for a fault
// of the library, which `sweep` explains.
#include <fmt/format.h>

#include "backend/loaded_backend.hpp"
#include "function/point.hpp"
#include "supervisor/worker.hpp"
#include "sweep/function_sweep.hpp"
#include "tools/check_plugin/checks.hpp"

namespace ksweep {
namespace {

class CallCheck {
 public:
  CallCheck(const Backend& backend, Worker& worker, const Function& function)
      : worker_(&worker),
        function_(&function),
        has_guards_(backend.info().has_guards()),
        wanted_(backend.info().has_trait(KSWEEP_TRAIT_COMPILES_ON_FIRST_USE) ? 1 : 24) {}

  void run(CallResults& calls) {
    // A kernel may take nothing smaller than its tile, or nothing but the default.
    constexpr int64_t small = 33;
    constexpr size_t few_failures = 8;
    constexpr size_t many_failures = 64;
    try_sweep(small, few_failures);
    if (!working_) try_case({&function_->space});
    if (!working_) try_sweep(std::nullopt, many_failures);

    const auto& name = function_->space.function;
    if (!working_ && failure_) {
      complaints_.push_back({fmt::format("{} does not work: {}", name, *failure_),
                             "repeat that case with `ksweep run`; `ksweep list BACKEND FUNCTION` shows its options"});
    } else if (!working_ && complaints_.empty()) {
      complaints_.push_back({fmt::format("{} declines every case: {}", name, declined_),
                             "state in `accepts` and `walk` what it takes, or do not list it"});
    } else if (failure_) {
      calls.faulty.push_back(name);
    }
    ++calls.functions;
    calls.cases += cases_;
    calls.composed += composed_;
    if (!calls.working) calls.working = working_;
    std::ranges::move(complaints_, std::back_inserter(calls.complaints));
  }

 private:
  bool has_seen_enough(size_t most_failures) const {
    return working_ ? passes_ >= wanted_ || failures_ > 0 : failures_ >= most_failures || hangs_ > 1;
  }

  // A `run` that does nothing may pass a few tiny cases, and any whose alpha is next to 0.
  void note_pass(const Point& point, const Case& subject) {
    const auto is_negligible = [&](size_t option) {
      const auto* scalar = std::get_if<Scalar>(&point[option]);
      return scalar != nullptr && *scalar != 0.0 && std::abs(*scalar) < 1e-3;
    };
    if (point.is_trivial() || std::ranges::any_of(options_in(function_->space, {Role::scalar}), is_negligible)) return;
    ++passes_;
    operations_passed_ += point.operations();
    constexpr double enough_operations = 32;
    const auto plain = Point::of(*function_, {&function_->space});
    if (!working_ && operations_passed_ >= std::min(enough_operations, plain ? plain->operations() : 0))
      working_ = subject;
  }

  void try_sweep(std::optional<int64_t> max_size, size_t most_failures) {
    constexpr uint64_t most_cases = 300;
    const FunctionSweep sweep(*function_, {}, {CaseSettings::default_seed, false, has_guards_, max_size});
    Case subject;
    for (uint64_t i = 0; i < std::min(most_cases, sweep.size()) && !has_seen_enough(most_failures); ++i) {
      sweep.write_case(i, subject);
      try_case(subject);
    }
  }

  void try_case(const Case& subject) {
    const auto point = Point::of(*function_, subject);
    if (!point) return;
    const auto outcome = worker_->run({&subject, 1}, {.limit = {.seconds = 3}});
    if (!outcome) return;
    ++cases_;
    composed_ += outcome->composed.empty() ? 0 : 1;
    const auto description = fmt::format("{} ({})", outcome->reason, to_text(subject));
    const auto& name = function_->space.function;
    // An error with a code comes from the library, so it is not the plugin's fault.
    const bool is_library_error = outcome->reason.find(" (code ") != std::string::npos;
    if (!is_executed(outcome->status)) {
      declined_ = description;
      if (outcome->reason == message_of({}))
        complain_once({fmt::format("{} declines a case without a reason ({})", name, to_text(subject)),
                       "return ksweep_fail(error, KSWEEP_UNSUPPORTED, \"why\")"});
    } else if (outcome->symptom == Symptom::refusal && !is_library_error) {
      complain_once({fmt::format("{} accepts a case and then refuses it: {}", name, description),
                     "decline it in `supports` with KSWEEP_UNSUPPORTED, or narrow the option's `accepts`"});
    } else if (is_failure(outcome->status)) {
      ++failures_;
      hangs_ += outcome->status == Status::timeout ? 1 : 0;
      if (!failure_) failure_ = description;
    } else {
      note_pass(*point, subject);
    }
  }

  void complain_once(Complaint complaint) {
    if (std::ranges::count(complaints_, complaint.fix, &Complaint::fix) == 0)
      complaints_.push_back(std::move(complaint));
  }

  Worker* worker_;
  const Function* function_;
  bool has_guards_;
  size_t wanted_;  // passes; each may cost a compilation
  size_t cases_ = 0;
  size_t composed_ = 0;
  size_t passes_ = 0;
  size_t failures_ = 0;
  size_t hangs_ = 0;
  double operations_passed_ = 0;
  std::optional<Case> working_;
  std::optional<std::string> failure_;
  std::string declined_;
  Complaints complaints_;
};

}  // namespace

CallResults check_calls(Backend& backend, const std::vector<const OfferedFunctions::Entry*>& entries) {
  CallResults calls;
  Worker worker(backend);
  for (const auto* entry : entries) {
    if (entry->unusable.empty()) {
      CallCheck(backend, worker, *entry->function).run(calls);
    } else {
      calls.untried.push_back(fmt::format("{} was not tried: {}", entry->function->space.function, entry->unusable));
    }
  }
  return calls;
}

Complaints check_timer(Backend& backend, const Case& working) {
  const auto outcome = Worker(backend).run({&working, 1}, {.time = true});
  if (!outcome || !is_failure(outcome->status)) return {};
  return {{fmt::format("{} ({})", outcome->reason, to_text(working)),
           "let `stop` wait for the runs, and give the seconds since `start`; `run` must work each time"}};
}

}  // namespace ksweep

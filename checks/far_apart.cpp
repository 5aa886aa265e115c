// --calling far-apart: the same problem with one leading dimension after another so large that a 32-bit index
// overflows. Only the lines themselves are copied to the device, so this costs little more than the allocation.
#include <fmt/format.h>

#include "checks/calling.hpp"
#include "function/point.hpp"

namespace ksweep {
namespace {

class FarApart : public CallingCheck {
 public:
  explicit FarApart(const WorkerContext& worker) : CallingCheck(worker, calling::far_apart) {}

  void after_case(const Case& subject, const CaseSettings& settings, Outcome& outcome) override {
    const Function& function = executor().problem().function();
    // To compose a call, or to suit a solver, a plugin may copy whole operands.
    if (!applies() || !outcome.composed.empty() || function.sweep.element_cost > 1) return;
    Case once = subject;
    once.set(subject.space->options.size() - 1, {});
    for (const size_t option : options_in(function.space, {Role::leading_dimension})) {
      // Some of the arithmetic is often unsigned. A device that lacks the memory for that may have it for signed.
      for (const int power : {32, 31}) {
        const auto far = stretched(function, once, option, int64_t{1} << power);
        if (!far || is_failure(outcome.status)) continue;
        const auto how = fmt::format("with --{} {}", function.space.options[option].name, to_text(far->get(option)));
        if (run_variant(*far, settings, how, outcome).status != Status::skipped) break;
      }
    }
  }

 private:
  void check(const CaseSettings& settings, Outcome& outcome) override { passes_again(settings, outcome); }

  // The case in which the last line of the option's matrix starts beyond so many elements, if that is cheap to run.
  std::optional<Case> stretched(const Function& function, Case subject, size_t option, int64_t elements) const {
    constexpr int64_t round = 4096;  // a multiple of what any kernel asks for
    constexpr int64_t most_bytes = int64_t{17} << 30U;
    constexpr int64_t most_lines = 1024;
    Problem problem;
    subject.set(option, int64_t{INT32_MAX});
    problem.resolve(function, subject);
    const auto matrix = std::ranges::find(problem.operands(), INT32_MAX,
                                          [](const OperandSpec& operand) { return operand.layout.leading; });
    if (!problem.broken_rule().empty() || matrix == problem.operands().end()) return std::nullopt;
    const int64_t lines = matrix->layout.shape.lines();
    if (lines < 2 || lines > most_lines || matrix->layout.shape.count() == 0 ||
        executor().buffers().on_host(*matrix).layout == matrix->layout ||
        elements * static_cast<int64_t>(matrix->type->bytes()) > most_bytes)
      return std::nullopt;
    const int64_t leading = (elements / (lines - 1) / round + 1) * round;
    subject.set(option, leading);
    return leading < INT32_MAX ? std::optional(subject) : std::nullopt;
  }
};

const Registered<MakeConductCheck> far_apart_entry(41, make_check<FarApart>);

}  // namespace
}  // namespace ksweep

// Where nothing judges the values, they must at least not depend on what must not matter: padding, offsets, conditions
// such as the interface, and what the workspace held before.
//
// Those may change the rounding, and with it a sign, a pivot or all digits of a small result. So a difference counts
// only if it stays when the inputs are moved by a few rounding errors, and is far larger than what that move does.
#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "base/text.hpp"
#include "worker/executor.hpp"

namespace ksweep {
namespace {

constexpr std::byte large_in_any_type{0x7B};

// A copy of the outputs of one call, in which whatever means nothing is 0.
class Answer {
 public:
  Answer(const Problem& problem, OperandValues outputs) : operands_(outputs.begin(), outputs.end()) {
    for (Elements& operand : operands_) {
      const size_t bytes = operand.count() * operand.members * operand.type->bytes();
      operand.data = memory_.emplace_back(operand.data, operand.data + bytes).data();
    }
    problem.meaning()->clear_undefined(operands_);
  }
  Answer(const Answer&) = delete;
  Answer& operator=(const Answer&) = delete;

  struct Difference {
    double size = 0;  // relative to the operand's largest element; 1 for integers and where only one is finite
    size_t operand = 0;
    int64_t at = 0;
  };

  // The largest in one operand.
  Difference difference(const Answer& other, size_t operand) const {
    const Elements& ours = operands_[operand];
    const Elements& theirs = other.operands_[operand];
    const int64_t count = ours.count() * ours.members;
    Difference largest{.operand = operand};
    if (memory_[operand] == other.memory_[operand]) return largest;
    double scale = ours.type->is_integer ? 0 : ours.type->smallest_normal() / ours.type->unit_roundoff();
    for (int64_t at = 0; at < count; ++at) {
      const Scalar left = ours.get(at);
      const Scalar right = theirs.get(at);
      if (is_finite(left) != is_finite(right) || (ours.type->is_integer && left != right)) return {1, operand, at};
      if (!is_finite(left)) continue;
      scale = std::max({scale, std::abs(left), std::abs(right)});
      if (std::abs(left - right) > largest.size) largest = {std::abs(left - right), operand, at};
    }
    if (largest.size > 0) largest.size /= scale;
    return largest;
  }

  // Half the digits must agree.
  bool is_small(const Difference& difference) const {
    const ElementType& type = *operands_[difference.operand].type;
    return difference.size <= (type.is_integer ? 0 : std::sqrt(type.unit_roundoff()));
  }

  std::optional<Difference> first_large_difference(const Answer& other) const {
    for (size_t i = 0; i < operands_.size(); ++i) {
      if (const auto found = difference(other, i); !is_small(found)) return found;
    }
    return std::nullopt;
  }

  std::string describe(const Difference& difference, const Answer& expected) const {
    const Elements& operand = operands_[difference.operand];
    std::string name;
    int64_t at = 0;
    operand.for_each([&](int64_t row, int64_t column, Scalar /*value*/) {
      if (at++ == difference.at % operand.count()) name = operand.name_of(row, column);
    });
    return fmt::format("{}: got {}, but {}", name, operand.text_of(operand.get(difference.at)),
                       operand.text_of(expected.operands_[difference.operand].get(difference.at)));
  }

 private:
  std::vector<Elements> operands_;
  std::vector<std::vector<std::byte>> memory_;
};

// Equal magnitudes stay equal and zeros stay zeros, which keeps a structure such as a Schur form.
void copy_moved(const Elements& from, const Elements& to, uint64_t trial) {
  constexpr double roundoffs = 8;
  const int64_t count = from.count() * from.members;
  std::copy_n(from.data, count * from.type->bytes(), to.data);
  const auto moved = [&](double part) {
    const auto bits = static_cast<int64_t>(RandomStream{trial, std::bit_cast<uint64_t>(std::abs(part))}.next());
    return part * (1 + roundoffs * from.type->unit_roundoff() * static_cast<double>(bits) * 0x1p-63);
  };
  for (int64_t at = 0; trial > 0 && !from.type->is_integer && at < count; ++at)
    to.set(at, {moved(from.get(at).real()), moved(from.get(at).imag())});
}

class SameAnswer : public ConductCheck {
 public:
  explicit SameAnswer(const WorkerContext& worker) : executor_(&worker.executor) {}

  void after_pass(const Case& subject, const CaseSettings& settings, Outcome& outcome) override {
    const Problem& problem = executor_->problem();
    if (outcome.status != Status::unchecked || !settings.checks_values || settings.time ||
        problem.data_kind() > DataKind::real || executor_->memory_needed() > most_bytes)
      return;
    Way plain{subject};
    std::vector<std::string> dropped;
    std::erase_if(plain.subject.settings, [&](const Setting& setting) {
      const Option& option = subject.space->options[setting.option];
      const bool must_not_matter =
          option.role == Role::leading_dimension || option.role == Role::offset || option.role == Role::condition;
      if (must_not_matter && setting.value != option.default_value) dropped.push_back("--" + option.name);
      return must_not_matter;
    });
    if (dropped.empty() && !executor_->has_workspace()) return;

    // Nearly always one call shows that nothing matters.
    const Answer given(problem, executor_->outputs());
    failure_.reset();
    const auto other = answer({plain.subject, large_in_any_type}, 0);
    if (other ? !given.first_large_difference(*other) : !failure_) return;
    std::optional<Outcome> found;
    if (executor_->has_workspace() && !ends_worker())
      found = compare(given, {subject}, {subject, large_in_any_type}, "when the workspace holds large numbers");
    if (!found && !dropped.empty() && !ends_worker())
      found = compare(given, {subject}, plain, "without " + prose_list(dropped, "and"));
    if (ends_worker()) found = failure_;
    if (found) outcome = std::move(*found);
  }

 private:
  static constexpr double most_bytes = 64 << 20U;

  struct Way {
    Case subject;
    std::optional<std::byte> workspace_byte{};
  };

  bool ends_worker() const { return failure_ && failure_->ends_worker(); }

  // Null if the call was declined or failed, or its operands have other shapes.
  std::unique_ptr<Answer> answer(const Way& way, uint64_t trial) {
    const OperandValues inputs = executor_->inputs();
    const auto is_alike = [](const Elements& left, const Elements& right) { return left.shape == right.shape; };
    bool fits = false;
    std::unique_ptr<Answer> result;
    const auto set_inputs = [&](OperandValues others) {
      fits = std::ranges::equal(inputs, others, is_alike);
      for (size_t i = 0; fits && i < inputs.size(); ++i) {
        if (inputs[i].data != nullptr) copy_moved(inputs[i], others[i], trial);
      }
    };
    const auto take_outputs = [&](OperandValues outputs) {
      if (fits) result = std::make_unique<Answer>(executor_->problem(), outputs);
    };
    failure_ = executor_->call_aside({way.subject, set_inputs, take_outputs, way.workspace_byte});
    if (failure_ && !is_failure(failure_->status)) failure_.reset();
    return result;
  }

  std::optional<Outcome> compare(const Answer& given, const Way& ours, const Way& theirs, const std::string& how) {
    constexpr uint64_t trials = 8;
    constexpr double margin = 100;
    const auto expected = answer(theirs, 0);
    // Any other failure is that of another case, which the sweep has too.
    if (failure_ && theirs.workspace_byte) failure_->reason += fmt::format(" ({})", how);
    if (!expected) return theirs.workspace_byte ? failure_ : std::nullopt;
    const auto first = given.first_large_difference(*expected);
    for (uint64_t trial = 1; first && trial <= trials; ++trial) {
      const auto moved_theirs = answer(theirs, trial);
      const auto moved_ours = moved_theirs ? answer(ours, trial) : nullptr;
      if (!moved_ours) return std::nullopt;
      const auto again = moved_ours->difference(*moved_theirs, first->operand);
      const double response = moved_theirs->difference(*expected, first->operand).size;
      if (given.is_small(again) || margin * response > std::min(again.size, first->size)) return std::nullopt;
    }
    if (!first) return std::nullopt;
    return Outcome::failure(Symptom::wrong_value, fmt::format("{} {}", given.describe(*first, *expected), how));
  }

  Executor* executor_;
  std::optional<Outcome> failure_;  // of the latest call
};

// Before any check that repeats the call, which would replace the outputs.
const Registered<MakeConductCheck> same_answer_entry(0, make_check<SameAnswer>);

}  // namespace
}  // namespace ksweep

#include "function/unchecked_function.hpp"

#include <fmt/format.h>

#include <set>
#include <stdexcept>

namespace ksweep {
namespace {

class Unknown : public Meaning {
 public:
  void fill(OperandValues inputs, DataSource& source) override {
    constexpr int64_t small = 9;
    for (const auto& input : inputs) {
      if (input.data == nullptr) continue;
      if (input.type->is_integer || source.kind() == DataKind::exact) {
        source.fill_integers(input, small);
      } else {
        source.fill_reals(input, 0);
      }
    }
  }

  Verdict check(OperandValues /*inputs*/, OperandValues /*outputs*/, const Allowances& /*allowances*/) const override {
    return {.is_judged = false};
  }
  bool notices_unwritten_outputs() const override { return false; }
  double memory_needed(std::span<const OperandSpec> /*operands*/, DataKind /*kind*/) const override { return 0; }
};

// The plugin's own text lives only until its next call.
const char* kept(const char* name) {
  thread_local std::set<std::string> names;
  return names.emplace(name != nullptr ? name : "an operand").first->c_str();
}

}  // namespace

std::string why_unusable(const ksweep_operand* const* operands) {
  for (; operands != nullptr && *operands != nullptr; ++operands) {
    const ksweep_operand& operand = **operands;
    const auto unknown = [&](std::string_view what, int32_t code) {
      return fmt::format("{} has the {} {}, which this ksweep does not know", kept(operand.name), what, code);
    };
    if (operand.access < KSWEEP_READ || operand.access > KSWEEP_READ_WRITE) return unknown("access", operand.access);
    try {
      element_type(operand.type);
    } catch (const std::invalid_argument&) {
      return unknown("element type", operand.type);
    }
  }
  return "";
}

void describe_unchecked(Problem& problem, const ksweep_operand* const* operands, double operations) {
  for (; operands != nullptr && *operands != nullptr; ++operands) {
    const ksweep_operand& operand = **operands;
    const Shape shape{.rows = std::max<int64_t>(0, operand.buffer_elements), .columns = 1, .is_vector = true};
    problem.add({kept(operand.name), &element_type(operand.type), {shape}, static_cast<Access>(operand.access)});
  }
  if (!problem.operands().empty()) problem.compute_in(*problem.operands()[0].type);
  problem.set_meaning(std::make_unique<Unknown>(), operations);
}

}  // namespace ksweep

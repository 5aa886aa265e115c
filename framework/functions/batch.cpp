#include "functions/batch.hpp"

#include <fmt/format.h>

#include <vector>

namespace ksweep {
namespace {

std::vector<Elements> member_of(OperandValues operands, int64_t index) {
  std::vector<Elements> members;
  for (const auto& operand : operands) members.push_back(operand.member(index));
  return members;
}

class Batched : public Meaning {
 public:
  explicit Batched(std::unique_ptr<Meaning> one) : one_(std::move(one)) {}

  void fill(OperandValues inputs, DataSource& source) override {
    for (int64_t i = 0; i < inputs[0].members; ++i) one_->fill(member_of(inputs, i), source);
  }

  Verdict check(OperandValues inputs, OperandValues outputs, const Allowances& allowances) const override {
    Verdict verdict;
    for (int64_t i = 0; i < inputs[0].members && verdict.holds(); ++i) {
      verdict.merge(one_->check(member_of(inputs, i), member_of(outputs, i), allowances));
      if (!verdict.holds()) verdict.wrong = fmt::format("in member {} of the batch, {}", i, verdict.wrong);
    }
    return verdict;
  }

  double memory_needed(std::span<const OperandSpec> operands, DataKind kind) const override {
    return one_->memory_needed(operands, kind);
  }

 private:
  std::unique_ptr<Meaning> one_;
};

}  // namespace

std::unique_ptr<Meaning> for_each_member(std::unique_ptr<Meaning> one) {
  return std::make_unique<Batched>(std::move(one));
}

}  // namespace ksweep

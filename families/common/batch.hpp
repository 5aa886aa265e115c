// Batches: one call that solves several problems, its members, which differ only in their values.
#pragma once

#include "function/problem.hpp"

namespace ksweep {

// Fills and checks the members in turn. Each has a meaning of its own, since a meaning may remember what it chose.
class BatchMeaning : public Meaning {
 public:
  explicit BatchMeaning(int64_t count) : count_(count) {}

  void fill(OperandValues inputs, DataSource& source) override;
  void adopt(OperandValues inputs) override;
  Verdict check(OperandValues inputs, OperandValues outputs, const Allowances& allowances) const override;

 protected:
  int64_t count() const { return count_; }

 private:
  // Called just before that member is filled.
  virtual std::unique_ptr<Meaning> make_member(int64_t index, RandomStream& rng) = 0;
  // Whether several members may be checked at once.
  virtual bool allows_threads() const { return false; }
  Verdict check_members(int64_t begin, int64_t end, OperandValues inputs, OperandValues outputs,
                        const Allowances& allowances) const;

  int64_t count_;
  std::vector<std::unique_ptr<Meaning>> members_;
};

struct MemberPlacement {
  std::string stride_option;  // if the function lacks it, the members are packed
  bool by_pointers = false;
  // Whether members may also alternate line by line, or, with a stride of 0, be one and the same input.
  bool may_interleave_or_share = false;
};

// Repeats an operand --batch times.
void place_members(Problem& problem, OperandSpec& operand, const MemberPlacement& placement);

// Makes a function that describes one member describe the batch that --batch, --batching, --gap and the operands'
// strides ask for. Its sweeps also share each input among the members.
void enable_batches(Function& function);

}  // namespace ksweep

#include "families/common/batch.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/parallel.hpp"

namespace ksweep {
namespace {

constexpr int64_t packed_stride = -1;
constexpr int64_t shared_stride = 0;

using Describe = std::function<void(Problem&)>;

std::vector<Elements> member_of(OperandValues operands, int64_t index) {
  std::vector<Elements> members;
  for (const auto& operand : operands) members.push_back(operand.member(operand.members == 1 ? 0 : index));
  return members;
}

// The batch of a function that describes one member.
class RepeatedMeaning : public BatchMeaning {
 public:
  RepeatedMeaning(const Problem& problem, const Describe& describe_member)
      : BatchMeaning(problem.integer("batch")), problem_(&problem), describe_member_(&describe_member) {}

  // The most that a meaning remembers is two vectors, for a triangular solve.
  double memory_needed(std::span<const OperandSpec> operands, DataKind kind) const override {
    const OperandSpec& first = operands[0];
    const double remembered =
        512 + 2.0 * sizeof(float) * first.type->parts * static_cast<double>(first.layout.shape.rows);
    return problem_->meaning_by(*describe_member_)->memory_needed(operands, kind) +
           remembered * static_cast<double>(count());
  }

 private:
  std::unique_ptr<Meaning> make_member(int64_t /*index*/, RandomStream& /*rng*/) override {
    return problem_->meaning_by(*describe_member_);
  }
  bool allows_threads() const override { return true; }

  const Problem* problem_;
  const Describe* describe_member_;
};

// A layout as evenly spaced pieces: a matrix's lines, a vector's elements, or all of a packed triangle.
struct Pieces {
  int64_t count;
  int64_t length;
  int64_t spacing;

  int64_t packed_length() const { return saturating_product(count, spacing); }
};

Pieces pieces_of(const Layout& layout) {
  if (layout.storage == Storage::packed || layout.step == 0) return {1, layout.span(), layout.span()};
  if (layout.shape.is_vector) return {layout.shape.rows, 1, std::abs(std::max(layout.step, -unbounded))};
  return {layout.shape.lines(), layout.least_leading(), layout.leading};
}

void form_batch(Problem& problem, const Describe& describe_member) {
  const int64_t count = problem.integer("batch");
  problem.require(count >= 1, "batch must be at least 1");
  problem.require(!problem.has("sameInputs") || problem.is("sameInputs", "false"), "sameInputs takes no batch");
  for (OperandId id = 0; id < problem.operands().size() && problem.broken_rule().empty(); ++id) {
    OperandSpec& operand = problem.operand(id);
    place_members(problem, operand,
                  {.stride_option = std::string("stride") + operand.name,
                   .by_pointers = problem.is("batching", "pointers") && !operand.returned_by_value,
                   .may_interleave_or_share = true});
  }
  problem.set_meaning(std::make_unique<RepeatedMeaning>(problem, describe_member),
                      problem.operations() * static_cast<double>(count));
}

}  // namespace

// A shared input must suit every member's other inputs, as when exact data pairs a wide matrix with a narrow one. So
// all members then make the same choices, and differ only in their values.
void BatchMeaning::fill(OperandValues inputs, DataSource& source) {
  const bool shares = std::ranges::any_of(inputs, [](const Elements& input) { return input.members == 1; });
  const RandomStream first_choices = source.rng();
  members_.clear();
  for (int64_t i = 0; i < count_; ++i) {
    if (shares) source.rng() = first_choices;
    members_.emplace_back(make_member(i, source.rng()))->fill(member_of(inputs, i), source);
  }
}

void BatchMeaning::adopt(OperandValues inputs) {
  for (int64_t i = 0; i < count_; ++i) members_[i]->adopt(member_of(inputs, i));
}

Verdict BatchMeaning::check(OperandValues inputs, OperandValues outputs, const Allowances& allowances) const {
  if (count_ == 1) return members_[0]->check(inputs, outputs, allowances);
  // A few large members each use all the threads. The ranges are fixed, so that the verdict does not depend on those.
  const int64_t ranges = allows_threads() && count_ >= 16 ? std::min<int64_t>(count_, 128) : 1;
  int64_t elements = 0;
  for (const Elements& output : outputs) elements += output.count() * count_;
  if (ranges == 1 || elements < 1 << 18) return check_members(0, count_, inputs, outputs, allowances);
  std::vector<Verdict> parts(ranges);
  each_in_parallel(ranges, 8 * elements, [&](int64_t i) {
    parts[i] = check_members(count_ * i / ranges, count_ * (i + 1) / ranges, inputs, outputs, allowances);
  });
  Verdict verdict;
  for (int64_t i = 0; i < ranges && verdict.holds(); ++i) {
    verdict.is_judged = verdict.is_judged && parts[i].is_judged;
    verdict.merge(std::move(parts[i]));
  }
  return verdict;
}

Verdict BatchMeaning::check_members(int64_t begin, int64_t end, OperandValues inputs, OperandValues outputs,
                                    const Allowances& allowances) const {
  Verdict verdict;
  for (int64_t i = begin; i < end && verdict.holds(); ++i) {
    Verdict one = members_[i]->check(member_of(inputs, i), member_of(outputs, i), allowances);
    verdict.is_judged = verdict.is_judged && one.is_judged;
    verdict.merge(std::move(one));
    if (!verdict.holds()) verdict.wrong = fmt::format("in member {} of the batch, {}", i, verdict.wrong);
  }
  return verdict;
}

void place_members(Problem& problem, OperandSpec& operand, const MemberPlacement& placement) {
  const int64_t count = problem.integer("batch");
  const bool has_option = problem.has(placement.stride_option);
  const Pieces pieces = pieces_of(operand.layout);
  int64_t stride = has_option ? problem.integer(placement.stride_option) : packed_stride;
  if (placement.may_interleave_or_share && stride == shared_stride && operand.access == Access::read) {
    operand.batch = {.sharers = count};
    return;
  }
  if (stride == packed_stride) {
    constexpr int64_t pointer_gap = 8;  // shows a library that takes members to be adjacent, and keeps them aligned
    stride = std::max(pieces.packed_length(), pieces_of(operand.result_layout()).packed_length()) +
             (has_option ? std::min(problem.integer("gap"), unbounded) : 0) + (placement.by_pointers ? pointer_gap : 0);
  }
  const bool follows = stride >= std::max(operand.layout.span(), operand.result_layout().span());
  const bool interleaves = placement.may_interleave_or_share && !operand.rearranged && stride >= pieces.length &&
                           pieces.spacing >= saturating_product(count - 1, stride) + pieces.length;
  if (!follows && !interleaves) {
    return problem.require(
        false, fmt::format("{} must keep the members of {} from overlapping", placement.stride_option, operand.name));
  }
  operand.batch = {count, stride, placement.by_pointers};
}

void enable_batches(Function& function) {
  Problem plain;
  plain.resolve(function, {&function.space});
  for (const auto& operand : plain.operands()) {
    const auto stride = function.space.find(std::string("stride") + operand.name);
    if (!stride || operand.access != Access::read) continue;
    function.space.options[*stride].walk.emplace_back(shared_stride);
    function.space.options[*stride].help += ", and with 0 they share it";
  }
  function.describe = [describe_member = function.describe, batch = *function.space.find("batch")](Problem& problem) {
    describe_member(problem);
    if (problem.broken_rule().empty() && std::get<int64_t>(problem.arguments()[batch]) != 1)
      form_batch(problem, describe_member);
  };
}

}  // namespace ksweep

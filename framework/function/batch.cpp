#include "function/batch.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "function/common_options.hpp"

namespace ksweep {
namespace {

constexpr int64_t packed_stride = -1;
constexpr int64_t shared_stride = 0;

std::string stride_option_of(std::string_view operand) { return "stride" + std::string(operand); }

// Each member has a meaning of its own, since a meaning may remember the values that it chose.
class Batched : public Meaning {
 public:
  Batched(const Problem& problem, int64_t count) : problem_(&problem), count_(count) {}

  // A shared input must suit every member's other inputs, as when exact data pairs a wide matrix with a narrow one. So
  // all members then make the same choices, and differ only in their values.
  void fill(OperandValues inputs, DataSource& source) override {
    const bool shares = std::ranges::any_of(inputs, [](const Elements& input) { return input.members == 1; });
    const RandomStream first_choices = source.rng();
    members_.clear();
    for (int64_t i = 0; i < count_; ++i) {
      if (shares) source.rng() = first_choices;
      members_.emplace_back(problem_->meaning_of_one_member())->fill(member_of(inputs, i), source);
    }
  }

  Verdict check(OperandValues inputs, OperandValues outputs, const Allowances& allowances) const override {
    Verdict verdict;
    for (int64_t i = 0; i < count_ && verdict.holds(); ++i) {
      verdict.merge(members_[i]->check(member_of(inputs, i), member_of(outputs, i), allowances));
      if (!verdict.holds()) verdict.wrong = fmt::format("in member {} of the batch, {}", i, verdict.wrong);
    }
    return verdict;
  }

  // The most that a meaning remembers is, in doubles, the solution of what is solved in place.
  double memory_needed(std::span<const OperandSpec> operands, DataKind kind) const override {
    double remembered = 512;
    for (const auto& operand : operands) {
      if (operand.access != Access::read_write) continue;
      remembered += static_cast<double>(operand.layout.shape.count()) * operand.type->parts * sizeof(double);
    }
    return problem_->meaning_of_one_member()->memory_needed(operands, kind) + remembered * static_cast<double>(count_);
  }

 private:
  static std::vector<Elements> member_of(OperandValues operands, int64_t index) {
    std::vector<Elements> members;
    for (const auto& operand : operands) members.push_back(operand.member(operand.members == 1 ? 0 : index));
    return members;
  }

  const Problem* problem_;
  int64_t count_;
  std::vector<std::unique_ptr<Meaning>> members_;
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

// Members may follow one another, be interleaved piece by piece, or be one and the same input.
void place_members(Problem& problem, OperandSpec& operand, int64_t count) {
  const auto option = stride_option_of(operand.name);
  const bool has_option = problem.has(option);
  const bool by_pointers = problem.is("batching", "pointers") && !operand.returned_by_value;
  const Pieces pieces = pieces_of(operand.layout);
  int64_t stride = has_option ? problem.integer(option) : packed_stride;
  if (stride == shared_stride && operand.access == Access::read) {
    operand.batch = {.sharers = count};
    return;
  }
  if (stride == packed_stride) {
    constexpr int64_t pointer_gap = 8;  // so that members which are taken to be adjacent are not, and stay aligned
    stride = std::max(pieces.packed_length(), pieces_of(operand.result_layout()).packed_length()) +
             (has_option ? std::min(problem.integer("gap"), unbounded) : 0) + (by_pointers ? pointer_gap : 0);
  }
  const bool follows = stride >= std::max(operand.layout.span(), operand.result_layout().span());
  const bool interleaves = !operand.rearranged && stride >= pieces.length &&
                           pieces.spacing >= saturating_product(count - 1, stride) + pieces.length;
  if (!follows && !interleaves) {
    return problem.require(false, fmt::format("{} must keep the members of {} from overlapping", option, operand.name));
  }
  operand.batch = {count, stride, by_pointers};
}

}  // namespace

std::vector<Option> batch_options(const std::vector<std::string>& operands) {
  // Libraries take members in groups, and size what they keep for each member, so small batches are not enough.
  static const std::vector<Option> common = [] {
    std::vector options{make_option("batch", Kind::integer, Role::extra, "1", "1,2,3,5,8,17,33,65",
                                    "how many problems are solved in one call"),
                        make_option("batching", Kind::choice, Role::extra, "strided", "strided,pointers",
                                    "whether the members of a batch are evenly spaced, or anywhere"),
                        make_option("gap", Kind::integer, Role::offset, "0", "0,1,8",
                                    "elements between the members of a batch, if a stride is -1")};
    options[0].is_opt_in = options[1].is_opt_in = true;
    options[2].needs = "batch";
    return options;
  }();
  auto options = common;
  for (const auto& name : operands) {
    options.push_back(make_option(stride_option_of(name), Kind::integer, Role::extra, "-1", "-1",
                                  "elements from one member of " + name + " to the next; -1 packs them"));
    options.back().needs = "batch";
  }
  return options;
}

void enable_batches(Function& function) {
  Problem plain;
  plain.resolve(function, {&function.space});
  for (const auto& operand : plain.operands()) {
    const auto stride = function.space.find(stride_option_of(operand.name));
    if (!stride || operand.access != Access::read) continue;
    function.space.options[*stride].walk.emplace_back(shared_stride);
    function.space.options[*stride].help += ", and with 0 they share it";
  }
  function.batch_option = function.space.find("batch");
}

void form_batch(Problem& problem) {
  const int64_t count = problem.integer("batch");
  problem.require(count >= 1, "batch must be at least 1");
  problem.require(!problem.has("sameInputs") || problem.is("sameInputs", "false"), "sameInputs takes no batch");
  for (OperandId id = 0; id < problem.operands().size() && problem.broken_rule().empty(); ++id)
    place_members(problem, problem.operand(id), count);
  problem.set_meaning(std::make_unique<Batched>(problem, count), problem.operations() * static_cast<double>(count));
}

}  // namespace ksweep

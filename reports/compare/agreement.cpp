#include "reports/compare/agreement.hpp"

#include <algorithm>

#include "function/sketch.hpp"

namespace ksweep {
namespace {

bool has_answer(const Entry& entry) {
  return entry.outcome->status == Status::pass || entry.outcome->status == Status::unchecked;
}

Agreement compare_answers(const Outcome& left, const Outcome& right) {
  if (left.digest && right.digest) return left.digest == right.digest ? Agreement::agree : Agreement::differ;
  const bool are_checked = left.status == Status::pass && right.status == Status::pass;
  if (const auto agree = sketches_agree(left.sketch, right.sketch, are_checked))
    return *agree ? Agreement::agree : Agreement::differ;
  return are_checked ? Agreement::agree : Agreement::uncompared;
}

// The first answer of each backend. Every entry is set against these alone, since a problem may have millions.
std::vector<const Entry*> witnesses_of(const JoinedProblem& problem) {
  std::vector<const Entry*> witnesses;
  for (const Entry& entry : problem.entries) {
    if (has_answer(entry) && (witnesses.empty() || witnesses.back()->backend != entry.backend))
      witnesses.push_back(&entry);
  }
  return witnesses;
}

class Jury {
 public:
  Jury(const JoinedProblem& problem, std::span<const Origin> origins)
      : witnesses_(witnesses_of(problem)), origins_(origins) {}

  bool saw_uncompared() const { return saw_uncompared_; }

  void judge(Entry& entry) {
    for (const Entry* witness : witnesses_) {
      const Agreement agreement = compare(entry, *witness);
      saw_uncompared_ |= agreement == Agreement::uncompared;
      if (agreement != Agreement::differ) continue;
      entry.is_disputed = true;
      const Status own = entry.outcome->status;
      const Status other = witness->outcome->status;
      entry.is_wrong |= own == other ? has_majority(*witness) && !has_majority(entry) : other == Status::pass;
    }
  }

 private:
  Agreement compare(const Entry& left, const Entry& right) const {
    if (&left == &right) return Agreement::agree;
    if (origins_[left.backend].seed != origins_[right.backend].seed) return Agreement::uncompared;
    return compare_answers(*left.outcome, *right.outcome);
  }

  bool has_majority(const Entry& entry) const {
    const auto supports = [&](const Entry* witness) { return compare(entry, *witness) == Agreement::agree; };
    const auto support = static_cast<size_t>(std::ranges::count_if(witnesses_, supports));
    return support > 1 && 2 * support > witnesses_.size();
  }

  std::vector<const Entry*> witnesses_;
  std::span<const Origin> origins_;
  bool saw_uncompared_ = false;
};

}  // namespace

void judge_answers(JoinedProblem& problem, std::span<const Origin> origins) {
  Jury jury(problem, origins);
  const Entry* first_computed = nullptr;
  bool are_several = false;
  bool any_failed = false;
  bool any_disputed = false;
  for (Entry& entry : problem.entries) {
    entry.is_wrong = is_failure(entry.outcome->status);
    if (!entry.is_wrong && !has_answer(entry)) continue;
    if (first_computed == nullptr) first_computed = &entry;
    are_several |= entry.backend != first_computed->backend;
    any_failed |= entry.is_wrong;
    if (has_answer(entry)) jury.judge(entry);
    any_disputed |= entry.is_disputed;
  }
  problem.agreement = any_disputed || (are_several && any_failed) ? Agreement::differ
                      : !are_several                              ? Agreement::alone
                      : jury.saw_uncompared()                     ? Agreement::uncompared
                                                                  : Agreement::agree;
}

}  // namespace ksweep

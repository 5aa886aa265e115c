#include "reports/compare/agreement.hpp"

#include <algorithm>

#include "reports/compare/sketches.hpp"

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
std::vector<const Entry*> first_answers_of(const JoinedProblem& problem) {
  std::vector<const Entry*> answers;
  for (const Entry& entry : problem.entries) {
    if (has_answer(entry) && (answers.empty() || answers.back()->backend != entry.backend)) answers.push_back(&entry);
  }
  return answers;
}

class AnswerComparer {
 public:
  AnswerComparer(JoinedProblem& problem, const Summary& summary)
      : problem_(&problem), summary_(&summary), first_answers_(first_answers_of(problem)) {}

  bool saw_uncompared() const { return saw_uncompared_; }

  void mark(Entry& entry) {
    for (const Entry* first : first_answers_) {
      const Agreement agreement = compare(entry, *first);
      if (agreement == Agreement::uncompared) note_uncompared(entry, *first);
      if (agreement != Agreement::differ) continue;
      entry.is_disputed = true;
      const Status own = entry.outcome->status;
      const Status other = first->outcome->status;
      entry.is_wrong |= own == other ? has_majority(*first) && !has_majority(entry) : other == Status::pass;
    }
  }

 private:
  uint64_t revision_of(const Entry& entry) const {
    const auto& revisions = summary_->run.backends[entry.backend].input_revisions;
    const auto found = revisions.find(problem_->function);
    return found == revisions.end() ? 0 : found->second;
  }

  // A family from outside makes other inputs than the host does for a plugin's own function of that name.
  bool has_family(const Entry& entry) const {
    return entry.outcome->status == Status::pass && summary_->run.sizes.contains(problem_->function);
  }

  bool may_have_other_inputs(const Entry& left, const Entry& right) const {
    return revision_of(left) != revision_of(right) || has_family(left) != has_family(right);
  }

  Agreement compare(const Entry& left, const Entry& right) const {
    if (&left == &right) return Agreement::agree;
    const auto& origins = summary_->settings.origins;
    if (origins[left.backend].seed != origins[right.backend].seed) return Agreement::uncompared;
    // A revision changes only some of a function's cases, and the others can still agree.
    const Agreement agreement = compare_answers(*left.outcome, *right.outcome);
    return agreement == Agreement::differ && may_have_other_inputs(left, right) ? Agreement::uncompared : agreement;
  }

  void note_uncompared(const Entry& left, const Entry& right) {
    saw_uncompared_ = true;
    problem_->has_other_inputs |= may_have_other_inputs(left, right);
    problem_->has_coarse_sketch |= is_coarse_sketch(left.outcome->sketch) && left.outcome->status == Status::unchecked;
  }

  bool has_majority(const Entry& entry) const {
    const auto supports = [&](const Entry* first) { return compare(entry, *first) == Agreement::agree; };
    const auto support = static_cast<size_t>(std::ranges::count_if(first_answers_, supports));
    return support > 1 && 2 * support > first_answers_.size();
  }

  JoinedProblem* problem_;
  const Summary* summary_;
  std::vector<const Entry*> first_answers_;
  bool saw_uncompared_ = false;
};

}  // namespace

void judge_answers(JoinedProblem& problem, const Summary& summary) {
  AnswerComparer comparer(problem, summary);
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
    if (has_answer(entry)) comparer.mark(entry);
    any_disputed |= entry.is_disputed;
  }
  problem.agreement = any_disputed || (are_several && any_failed) ? Agreement::differ
                      : !are_several                              ? Agreement::alone
                      : comparer.saw_uncompared()                 ? Agreement::uncompared
                                                                  : Agreement::agree;
}

}  // namespace ksweep

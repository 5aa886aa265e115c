#include "session/case_counts.hpp"

#include <algorithm>

namespace ksweep {

bool is_empty_problem(const Case& subject) {
  return std::ranges::any_of(subject.settings, [&](const Setting& setting) {
    const Option& option = subject.space->options[setting.option];
    return option.role == Role::size && setting.value == option.trivial;
  });
}

void CaseCounts::add(const Case& subject, Status status) {
  Count& count = counts_[offering_->index_of(*subject.space)];
  ++count.cases;
  if (!is_executed(status)) return;
  ++count.executed;
  count.has_done_work = count.has_done_work || !is_empty_problem(subject);
}

void CaseCounts::add_skipped(const Investigator& investigator) {
  for (size_t i = 0; i < counts_.size(); ++i) {
    for (const auto& cause : investigator.histories()[i].causes) {
      counts_[i].executed += cause.skipped;
      counts_[i].has_done_work |= cause.skipped > 0;
    }
  }
}

}  // namespace ksweep

#include "reports/best/best.hpp"

#include <algorithm>
#include <limits>

namespace ksweep {
namespace {

// Lower is better. The index settles ties, so that the winner does not depend on the order of arrival.
std::pair<double, uint64_t> rank_of(const Outcome& outcome, uint64_t index) {
  return {can_win(outcome) ? outcome.timing->seconds : std::numeric_limits<double>::infinity(), index};
}

class BestFilter : public Sink {
 public:
  BestFilter(const Choices& choices, std::unique_ptr<Sink> next) : choices_(&choices), next_(std::move(next)) {}

  void begin(const RunRecord& run) override { next_->begin(run); }
  void add_finding(const Finding& finding) override { findings_.push_back(finding); }
  void tick(const Progress& progress) override { next_->tick(progress); }

  void add_case(const CaseRecord& record) override {
    if (is_failure(record.outcome.status)) return pass_on(record);
    const auto [place, is_first] = leaders_.try_emplace({record.backend, choices_->contest_of(*record.subject)});
    Leader& leader = place->second;
    if (is_first || rank_of(record.outcome, record.index) < rank_of(leader.outcome, leader.index))
      leader = {record.backend, record.index, *record.subject, record.outcome};
  }

  void end(const EndRecord& end) override {
    std::vector<const Leader*> winners;
    for (const auto& entry : leaders_) winners.push_back(&entry.second);
    std::ranges::sort(winners, {}, [](const Leader* winner) { return std::pair(winner->backend, winner->index); });
    for (const Leader* winner : winners)
      pass_on({winner->backend, winner->index, winner->subject.space->function, winner->outcome, &winner->subject});
    for (const auto& finding : findings_) next_->add_finding(finding);
    EndRecord kept = end;
    kept.totals = totals_;
    next_->end(kept);
  }

 private:
  struct Leader {
    size_t backend = 0;
    uint64_t index = 0;
    Case subject;
    Outcome outcome;
  };

  void pass_on(const CaseRecord& record) {
    totals_.add(record.outcome.status);
    next_->add_case(record);
  }

  const Choices* choices_;
  std::unique_ptr<Sink> next_;
  std::map<std::pair<size_t, std::string>, Leader> leaders_;
  std::vector<Finding> findings_;
  Totals totals_;
};

}  // namespace

std::unique_ptr<Sink> keep_best(const Choices& choices, std::unique_ptr<Sink> next) {
  return std::make_unique<BestFilter>(choices, std::move(next));
}

}  // namespace ksweep

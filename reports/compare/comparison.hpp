#pragma once

#include <map>

#include "reports/compare/join.hpp"
#include "reports/compare/summary.hpp"
#include "results/sink.hpp"

namespace ksweep {

// Sums up records, and compares their backends problem by problem.
class Comparison : public Sink {
 public:
  using Observer = std::function<void(const JoinedProblem&)>;

  explicit Comparison(ComparisonSettings settings) : summary_{{}, std::move(settings)} {}
  // The observer sees every case once: with one backend singly as it comes, and with several at the end, joined.
  void observe(Observer observer) { observer_ = std::move(observer); }

  void begin(const RunRecord& run) override;
  void add_case(const CaseRecord& record) override;
  void add_finding(const Finding& finding) override;
  void end(const EndRecord& end) override;

  // Its run and settings are there after `begin`, and the rest after `end`.
  const Summary& summary() const { return summary_; }

 private:
  FunctionSummary& function_named(std::string_view name);
  void judge(JoinedProblem& problem);
  void pass_on(const JoinedProblem& problem);

  Summary summary_;
  Observer observer_;
  std::map<std::string, size_t, std::less<>> places_;  // of the functions
  Join join_;
  std::vector<bool> has_overlap_;  // whether each backend has a problem that another also has
};

}  // namespace ksweep

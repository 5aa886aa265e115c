#include "reports/compare/application.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "reports/compare/speed.hpp"

namespace ksweep {
namespace {

struct CountedCase {
  std::string_view before;  // the text around the count
  std::string_view after{};
  std::optional<uint64_t> calls{};

  explicit CountedCase(std::string_view text) : before(text) {
    constexpr std::string_view option = " --calls ";
    const size_t start = text.find(option);
    if (start == std::string_view::npos) return;
    const char* end = text.data() + text.size();
    before = text.substr(0, start);
    after = {std::from_chars(text.data() + start + option.size(), end, calls.emplace()).ptr, end};
  }
};

// What one backend made of a problem.
struct Attempt {
  double calls = 0;
  const Outcome* fastest = nullptr;
  bool is_wrong = false;
  bool was_run = false;

  bool has_time() const { return !is_wrong && fastest != nullptr; }
  const Timing& timing() const { return *fastest->timing; }
};

}  // namespace

void Application::add(const JoinedProblem& problem) {
  thread_local std::vector<Attempt> attempts;
  attempts.assign(shares_.size(), {});
  const Entry* first = nullptr;  // of its backend
  for (const Entry& entry : problem.entries) {
    if (first == nullptr || first->backend != entry.backend) first = &entry;
    const CountedCase counted(entry.text);
    const CountedCase leader(first->text);
    Attempt& attempt = attempts[entry.backend];
    has_counts_ |= counted.calls.has_value();
    // Lines that repeat a case add up. Other settings of the backend's own options are other ways to make the same
    // calls.
    if (counted.before == leader.before && counted.after == leader.after)
      attempt.calls += static_cast<double>(counted.calls.value_or(1));
    attempt.is_wrong |= entry.is_wrong;
    attempt.was_run |= is_executed(entry.outcome->status);
    if (!entry.is_ranked()) continue;
    const Timing& timing = *entry.outcome->timing;
    if (attempt.fastest == nullptr || timing.seconds < attempt.timing().seconds) attempt.fastest = entry.outcome;
    const std::pair manner(timing.clock, timing.cold_caches);
    has_unlike_times_ |= manner_.value_or(manner) != manner;
    manner_ = manner;
  }

  const double calls = std::ranges::max(attempts, {}, &Attempt::calls).calls;
  if (std::ranges::none_of(attempts, &Attempt::was_run)) {
    const auto is_illegal = [](const Entry& entry) { return entry.outcome->status == Status::invalid; };
    if (has_counts_ && std::ranges::none_of(problem.entries, is_illegal))
      unrun_calls_[std::string(problem.function)] += static_cast<uint64_t>(std::min(calls, 1e18));
    return;
  }
  bool is_common = true;
  for (size_t i = 0; i < attempts.size(); ++i) is_common &= attempts[i].has_time() || !is_timed_[i];
  calls_ += calls;
  if (is_common) common_calls_ += calls;
  for (size_t i = 0; i < attempts.size(); ++i) {
    Share& share = shares_[i];
    if (!attempts[i].has_time()) {
      (attempts[i].is_wrong ? share.wrong_calls : share.missing_calls) += calls;
      continue;
    }
    const double seconds = calls * attempts[i].timing().seconds;
    share.seconds += seconds;
    share.is_composed |= !attempts[i].fastest->composed.empty();
    if (is_common) share.common_seconds += seconds;
    if (!attempts[0].has_time()) continue;
    const SpeedRatio speed = compare_times(attempts[i].timing(), attempts[0].timing());
    if (!is_verdict(speed.pace)) continue;
    share.paired_seconds += seconds;
    share.paired_first_seconds += calls * attempts[0].timing().seconds;
    share.squared_noise += std::pow(seconds * speed.noise, 2);
  }
}

std::optional<SpeedRatio> Application::speed_against_first(size_t backend) const {
  const Share& share = shares_[backend];
  if (share.paired_seconds == 0) return std::nullopt;
  return SpeedRatio{share.paired_seconds / share.paired_first_seconds,
                    std::sqrt(share.squared_noise) / share.paired_seconds};
}

Application::Ranking Application::ranking() const {
  const auto is_whole = [](const Share& share) { return share.wrong_calls + share.missing_calls == 0; };
  const bool ranks_whole = std::ranges::count_if(shares_, is_whole) >= 2;
  Ranking ranking{.calls = ranks_whole ? calls_ : common_calls_,
                  .all_calls = calls_,
                  .is_modelled = manner_ && manner_->first == Clock::modelled,
                  .has_unlike_times = has_unlike_times_};
  for (size_t i = 0; i < shares_.size(); ++i) {
    const Share& share = shares_[i];
    if (!is_whole(share)) ranking.gaps.push_back({i, share.wrong_calls, share.missing_calls});
    if (!ranks_whole && share.seconds > 0)
      ranking.time_share = std::min(ranking.time_share, share.common_seconds / share.seconds);
    if (is_timed_[i] && (is_whole(share) || !ranks_whole))
      ranking.places.push_back({i, ranks_whole ? share.seconds : share.common_seconds});
  }
  std::ranges::stable_sort(ranking.places, {}, &Ranking::Place::seconds);
  return ranking;
}

}  // namespace ksweep

#include "supervisor/worker.hpp"

#include <fmt/format.h>

#include "base/interruption.hpp"
#include "supervisor/frame_names.hpp"
#include "supervisor/identity.hpp"
#include "supervisor/launch.hpp"

namespace ksweep {

bool is_possible(const Outcome& outcome, const BackendInfo& backend) {
  return outcome.status <= Status::skipped && static_cast<size_t>(outcome.symptom) < symptom_names.size() &&
         outcome.metrics.size() <= backend.metrics.size() &&
         (!outcome.map || (outcome.map->rows >= 0 && outcome.map->columns >= 0)) &&
         (!outcome.timing || outcome.timing->clock <= Clock::modelled);
}

Worker::~Worker() {
  if (process_ != nullptr && !is_busy_) process_->hang_up();
}

void Worker::restart() {
  process_.reset();
  is_busy_ = false;
  awaited_ = 0;
}

void Worker::submit(std::span<const Case> cases, const CaseSettings& settings) {
  const double seconds = is_fresh() ? opening_seconds : settings.limit.own_seconds();
  if (is_fresh()) process_ = backend_->start_process(++starts_ > 1 && !settings.time);
  message_.clear();
  settings_ = settings;
  settings_.locates_faults = cases_to_locate_ > 0 ? reach_ : CaseSettings::Reach::none;
  if (cases_to_locate_ > 0) cases = cases.first(1);
  cases_to_locate_ = std::max(0, cases_to_locate_ - 1);
  message_(std::string(cases_request), settings_);
  for (size_t i = 0; i < cases.size(); ++i)
    write_case(cases[i], i > 0 ? &cases[i - 1] : nullptr, backend_->offering(), message_);
  bytes_read_ = taken_ = 0;
  batch_ = cases;
  awaited_ = cases.size();
  is_busy_ = true;
  process_->send(message_.bytes(), seconds);  // if it has died, next_outcome will find out
}

bool Worker::read_outcome(Outcome& outcome) {
  const auto replies = process_->replies();
  if (replies.size() == bytes_read_ || awaited_ == 0) return false;
  const bool is_last = process_->shared().last_reply_at == bytes_read_ + 1;
  try {
    if (replies.size() < bytes_read_) throw wire::Garbled();
    wire::Reader reader(replies.substr(bytes_read_));
    reader(outcome);
    bytes_read_ = replies.size() - reader.remaining();
    if (!is_possible(outcome, backend_->info())) throw wire::Garbled();
  } catch (const wire::Garbled&) {
    outcome = Outcome::failure(Symptom::crash, "the worker's memory was overwritten");
  }
  if (!outcome.backtrace.empty()) outcome.backtrace = name_frames(outcome.backtrace);
  if (auto failure = is_last && !is_failure(outcome.status) ? process_->await_exit() : std::nullopt)
    outcome = std::move(*failure);
  outcome.loaded = keys_of(process_->take_libraries());
  --awaited_;
  if (is_last || needs_new_worker(outcome)) restart();
  return true;
}

// A fault on a device names no address, so its case runs again to find the guard that it touched. Faults come in
// clusters, so the next few cases look for that at once, which is cheaper than a second process.
bool Worker::next_outcome(Outcome& outcome) {
  if (!take_outcome(outcome)) return false;
  const size_t place = taken_++;
  if (backend_->info().guarding != KSWEEP_GUARDING_MAPPED || chosen_launch().is_in_process) return true;
  if (auto first = std::exchange(unlocated_, {}); first && (outcome.status != Status::crash || outcome.operand.empty()))
    outcome = std::move(*first);
  using Reach = CaseSettings::Reach;
  if (outcome.status != Status::crash) return true;
  if (outcome.ends_worker() && settings_.locates_faults == Reach::near) reach_ = Reach::far;
  cases_to_locate_ = reach_ == Reach::near ? 64 : 8;  // which together take about as long as a new process
  if (!outcome.ends_worker() || settings_.locates_faults == Reach::far) return true;
  unlocated_ = outcome;
  submit(batch_.subspan(place, 1), settings_);
  return false;
}

bool Worker::take_outcome(Outcome& outcome) {
  if (!is_busy_) return false;
  if (read_outcome(outcome)) return true;
  const auto state = process_->look();
  if (state == Process::State::working) return false;
  if (read_outcome(outcome)) return true;

  if (awaited_ > 0) {
    outcome = process_->end(state);
    if (process_->shared().is_in_family) {
      const Case& subject = batch_[batch_.size() - awaited_];
      throw std::runtime_error(fmt::format(
          "the family {} failed on {}: {}", backend_->offering().entry_of(*subject.space).function->family_path,
          to_text(subject), outcome.printed.empty() ? outcome.reason : outcome.printed));
    }
    outcome.loaded = keys_of(process_->take_libraries());
    restart();
    return true;
  }
  if (state != Process::State::answered) restart();
  is_busy_ = false;
  return false;
}

void Worker::wait_for_any(std::span<const Worker* const> workers) {
  std::vector<const Process*> busy;
  for (const Worker* worker : workers) {
    if (worker->is_busy_) busy.push_back(worker->process_.get());
  }
  Process::wait_for_any(busy);
}

std::vector<Outcome> Worker::run_each(std::span<const Case> cases, const CaseSettings& settings) {
  std::vector<Outcome> outcomes;
  while (outcomes.size() < cases.size() && (outcomes.empty() || !is_fresh())) {
    submit(cases.subspan(outcomes.size(), std::min(SharedState::most_cases, cases.size() - outcomes.size())), settings);
    while (is_busy_) {
      wait_for_any(std::array<const Worker*, 1>{this});
      throw_if_interrupted();
      for (Outcome outcome; next_outcome(outcome);) outcomes.push_back(std::exchange(outcome, {}));
    }
  }
  return outcomes;
}

std::optional<Outcome> Worker::run(std::span<const Case> cases, const CaseSettings& settings) {
  auto outcomes = run_each(cases, settings);
  if (outcomes.empty() || outcomes.size() < cases.size()) return std::nullopt;
  return std::move(outcomes.back());
}

}  // namespace ksweep

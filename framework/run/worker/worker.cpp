#include "run/worker/worker.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <sys/socket.h>

#include "run/interruption.hpp"
#include "run/worker/backtrace.hpp"
#include "space/text.hpp"

namespace ksweep {
namespace {

constexpr int look_milliseconds = 20;

bool is_readable(int socket, int milliseconds) {
  pollfd request{socket, POLLIN, 0};
  return poll(&request, 1, milliseconds) > 0;
}

template <size_t size>
std::string text_in(const std::array<char, size>& field) {
  return {field.data(), strnlen(field.data(), size)};
}

}  // namespace

// An idle worker gets a moment to close its backend.
Worker::~Worker() {
  if (process_ == nullptr || is_busy_) return;
  constexpr int closing_milliseconds = 2000;
  shutdown(process_->socket(), SHUT_WR);
  is_readable(process_->socket(), closing_milliseconds);
}

void Worker::restart() {
  process_.reset();
  is_busy_ = false;
  awaited_ = 0;
}

void Worker::submit(std::span<const Case> cases, const CaseSettings& settings) {
  if (process_ == nullptr) process_ = backend_->start_process();
  message_.clear();
  message_(settings);
  for (size_t i = 0; i < cases.size(); ++i)
    write_case(cases[i], i > 0 ? &cases[i - 1] : nullptr, backend_->offering(), message_);
  process_->ledger().used = 0;
  bytes_read_ = 0;
  awaited_ = cases.size();
  is_busy_ = true;
  send_message(process_->socket(), message_.bytes());  // if it has died, next_outcome will find out
}

bool Worker::read_outcome(Outcome& outcome) {
  const Ledger& ledger = process_->ledger();
  const size_t used = ledger.used.load(std::memory_order_acquire);
  if (used == bytes_read_ || awaited_ == 0) return false;
  try {
    if (used < bytes_read_ || used > Ledger::capacity) throw wire::Garbled();
    wire::Reader reader({&ledger.outcomes.at(bytes_read_), used - bytes_read_});
    reader(outcome);
    bytes_read_ = used - reader.remaining();
    if (outcome.status > Status::skipped || outcome.symptom > Symptom::hang ||
        outcome.metrics.size() > backend_->info().metrics.size()) {
      throw wire::Garbled();
    }
  } catch (const wire::Garbled&) {
    outcome = Outcome::failure(Symptom::crash, "the worker's memory was overwritten");
  }
  if (!outcome.backtrace.empty()) outcome.backtrace = name_frames(outcome.backtrace);
  --awaited_;
  if (outcome.ends_worker()) restart();
  return true;
}

bool Worker::next_outcome(Outcome& outcome) {
  if (!is_busy_) return false;
  if (read_outcome(outcome)) return true;
  const bool has_answered = is_readable(process_->socket(), 0);
  const bool is_hang = !has_answered && !process_->is_in_host() && is_overdue();
  // What a library has started may hold the socket open after the worker has died.
  if (!has_answered && !is_hang && !process_->has_ended()) return false;
  if (read_outcome(outcome)) return true;

  std::string answer;
  if (awaited_ > 0) {
    outcome = death(is_hang);
    restart();
    return true;
  }
  if (!has_answered || !receive_message(process_->socket(), answer)) restart();
  is_busy_ = false;
  return false;
}

// Time that a busy machine kept the worker waiting does not count. The deadline must also be seen to have passed twice,
// so that a machine that was suspended does not look like a hang.
bool Worker::is_overdue() {
  const int64_t deadline = process_->ledger().deadline.load(std::memory_order_acquire);
  if (std::exchange(seen_deadline_, deadline) != deadline || deadline == 0) {
    starved_before_ = overdue_since_ = std::nullopt;
    return false;
  }
  if (!starved_before_) starved_before_ = process_->starved_nanoseconds();
  const int64_t now = steady_nanoseconds();
  if (now < deadline || now < deadline + process_->starved_nanoseconds() - *starved_before_) return false;
  overdue_since_ = overdue_since_.value_or(now);
  constexpr int64_t grace_nanoseconds = 10'000'000;
  return now - *overdue_since_ > grace_nanoseconds;
}

Outcome Worker::death(bool is_hang) {
  const Ledger& ledger = process_->ledger();
  if (is_hang) process_->abort();
  auto reason = process_->reap();
  if (is_hang) {
    reason = fmt::format("the call did not return within {:.3g} s", ledger.limit.load());
  } else if (ledger.fault_operand[0] != '\0') {
    reason += " on " + text_in(ledger.fault);
  } else {
    const char* call = ledger.is_query ? "during the workspace query" : "during the call";
    reason = fmt::format("the worker ended with {} {}", reason, ledger.is_in_call ? call : "outside the call");
    if (ledger.fault[0] != '\0') reason += ", on " + text_in(ledger.fault);
  }
  auto outcome = Outcome::failure(is_hang ? Symptom::hang : Symptom::crash, reason);
  outcome.printed = process_->printed();
  outcome.operand = text_in(ledger.fault_operand);
  outcome.backtrace = name_frames(text_in(ledger.frames));
  if (const auto company = text_in(ledger.company); !company.empty()) {
    for (const auto line : split(company, '\n')) outcome.company.emplace_back(line);
  }
  return outcome;
}

void Worker::wait_for_any(std::span<const Worker* const> workers) {
  std::vector<pollfd> requests;
  for (const Worker* worker : workers) {
    if (worker->is_busy_) requests.push_back({worker->process_->socket(), POLLIN, 0});
  }
  if (!requests.empty()) poll(requests.data(), requests.size(), look_milliseconds);
}

std::vector<Outcome> Worker::run_each(std::span<const Case> cases, const CaseSettings& settings) {
  std::vector<Outcome> outcomes;
  while (outcomes.size() < cases.size() && (outcomes.empty() || !is_fresh())) {
    submit(cases.subspan(outcomes.size(), std::min(Ledger::most_cases, cases.size() - outcomes.size())), settings);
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

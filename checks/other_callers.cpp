#include "checks/other_callers.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <pthread.h>

#include <utility>

#include "worker/executor.hpp"
#include "worker/fault_handler.hpp"

namespace ksweep {
namespace {

// Calls a case that is known to pass, unchecked, while `goes_on`. Returns false if it found no memory.
bool keep_calling(Executor& executor, const Case& subject, uint64_t seed, const std::function<bool()>& goes_on) {
  bool has_memory = true;
  try {
    has_memory = executor.set_up(subject, seed);
    if (has_memory) {
      executor.place();
      executor.prepare();
      for (; goes_on(); executor.buffers().place(true)) executor.call();
    }
  } catch (const std::bad_alloc&) {
    has_memory = false;
  } catch (const PluginError&) {
    // A refusal counts only for the case under test.
  }
  // After a fault, the handler still has to close the guard page that it opened, so that memory must stay mapped.
  if (!FaultHandler::has_survived_fault()) executor.buffers().trim();
  return has_memory;
}

}  // namespace

struct OtherCallers::Caller {
  explicit Caller(const WorkerContext& worker)
      : backend(worker.greeting.plugin_path, worker.greeting.settings),
        executor(backend, worker.offering, watch, worker.host_state, {.output = -1}) {}

  LoadedBackend backend;
  CallWatch watch{};  // unread: the first thread's deadline covers its wait for this one
  Executor executor;
  Task task;
  std::thread thread;
};

OtherCallers::OtherCallers(int threads, const WorkerContext& worker) : shared_(&worker.shared) {
  for (int i = 0; i < threads; ++i) {
    const auto& caller = callers_.emplace_back(std::make_unique<Caller>(worker));
    if (const auto& reason = caller->backend.info().unavailable; !reason.empty())
      throw std::runtime_error("the backend does not open for another caller: " + reason);
  }
  for (const auto& caller : callers_) FaultHandler::watch(caller->executor.operands());
  for (const auto& caller : callers_) caller->thread = std::thread(&OtherCallers::work, this, std::ref(*caller));
}

OtherCallers::~OtherCallers() {
  stop();
  {
    const std::lock_guard lock(mutex_);
    is_closing_ = true;
  }
  changed_.notify_all();
  for (const auto& caller : callers_) caller->thread.join();
}

// A replay relies on this: while a worker has run fewer cases than it has callers, every one of those cases is chosen.
void OtherCallers::choose_for(const Task& task, bool only_copies) {
  for (size_t i = 0; i < callers_.size(); ++i) {
    Task& chosen = callers_[i]->task;
    if (only_copies || i >= latest_.size()) {
      // The data must differ, or scratch memory that two calls wrongly share would still hold the right values.
      chosen = task;
      chosen.seed += i + 1;
    } else {
      const bool mixes = latest_.size() > callers_.size() && !small_tasks_.empty() && rng_.one_in(3);
      chosen = mixes ? rng_.pick(small_tasks_) : latest_[i];
    }
  }
  *fmt::format_to_n(shared_->other_callers.data(), shared_->other_callers.size() - 1, "{}", fmt::join(chosen(), "\n"))
       .out = '\0';
  remember(task);
}

void OtherCallers::remember(const Task& task) {
  constexpr double most_bytes = 64 << 20U;
  if (task.operations == 0 || task.bytes > most_bytes) return;
  latest_.push_front(task);
  if (latest_.size() > callers_.size() + 1) latest_.pop_back();

  // These must be quick: they run beside thousands of cases, and each of those waits for their last call to end.
  constexpr double small_operations = 1e6;
  if (task.operations > small_operations || task.bytes > small_operations) return;
  const auto same =
      std::ranges::find(small_tasks_, task.subject.space, [](const Task& other) { return other.subject.space; });
  (same != small_tasks_.end() ? *same : small_tasks_.emplace_back()) = task;
}

std::vector<std::string> OtherCallers::chosen() const {
  std::vector<std::string> texts;
  for (const auto& caller : callers_) texts.push_back(to_text(caller->task.subject));
  return texts;
}

double OtherCallers::time_limit() const {
  double seconds = 0;
  for (const auto& caller : callers_) seconds += caller->task.time_limit;
  return seconds;
}

bool OtherCallers::start() {
  keep_off_this_core();
  {
    const std::lock_guard lock(mutex_);
    begun_ = finished_ = 0;
    lacks_memory_ = false;
    goes_on_ = true;
    ++round_;
  }
  changed_.notify_all();
  await_all(begun_);
  keep_off_this_core();
  return !lacks_memory_;
}

void OtherCallers::stop() {
  if (goes_on_.exchange(false)) await_all(finished_);
  shared_->other_callers[0] = '\0';
}

void OtherCallers::work(Caller& caller) {
  for (uint64_t done = 0;; ++done) {
    {
      std::unique_lock lock(mutex_);
      changed_.wait(lock, [&] { return round_ > done || is_closing_; });
      if (is_closing_) return;
    }
    bool has_begun = false;
    const auto goes_on = [&] {
      if (!std::exchange(has_begun, true)) note(begun_);
      ++calls_made_;
      return goes_on_.load();
    };
    if (!keep_calling(caller.executor, caller.task.subject, caller.task.seed, goes_on)) lacks_memory_ = true;
    goes_on();
    note(finished_);
  }
}

void OtherCallers::note(std::atomic<size_t>& count) {
  {
    const std::lock_guard lock(mutex_);
    if (++count < callers_.size()) return;
  }
  changed_.notify_all();
}

// It spins at first, so that this thread is still running when the others begin their calls.
void OtherCallers::await_all(const std::atomic<size_t>& count) {
  constexpr int64_t spinning_nanoseconds = 200'000;
  const auto have_all = [&] { return count == callers_.size(); };
  for (const int64_t end = steady_nanoseconds() + spinning_nanoseconds; steady_nanoseconds() < end;) {
    if (have_all()) return;
  }
  std::unique_lock lock(mutex_);
  changed_.wait(lock, have_all);
}

// On a busy machine the scheduler puts threads that wake each other on one core, where their calls would never meet.
void OtherCallers::keep_off_this_core() {
  const int core = sched_getcpu();
  cpu_set_t others;
  if (core < 0 || std::exchange(avoided_core_, core) == core || sched_getaffinity(0, sizeof others, &others) != 0)
    return;
  CPU_CLR(core, &others);
  if (CPU_COUNT(&others) == 0) return;
  for (const auto& caller : callers_) pthread_setaffinity_np(caller->thread.native_handle(), sizeof others, &others);
}

}  // namespace ksweep

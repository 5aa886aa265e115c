#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

#include "base/random_stream.hpp"
#include "worker/conduct_check.hpp"

namespace ksweep {

// The other callers of a worker. Each is a thread with a backend of its own, which calls one case over and over while
// the worker's first thread calls and checks another. Their cases have passed alone in this worker, and their results
// are not looked at, so a failure is always that of the case under test.
class OtherCallers {
 public:
  // Opens the plugin once for each thread. Throws std::runtime_error.
  OtherCallers(int threads, const WorkerContext& worker);
  OtherCallers(const OtherCallers&) = delete;
  OtherCallers& operator=(const OtherCallers&) = delete;
  ~OtherCallers();

  // A case that has passed alone.
  struct Task {
    Case subject;
    uint64_t seed = 0;
    double operations = 0;
    double bytes = 0;
    double time_limit = 0;
  };

  // Picks the cases to run beside this one, and names them in the shared state, in case the worker dies. From now on,
  // this one may be picked too.
  void choose_for(const Task& task, bool only_copies);
  uint64_t calls_made() const { return calls_made_; }
  std::vector<std::string> chosen() const;
  double time_limit() const;
  // Returns once every thread is calling: false if one had no memory for its case.
  bool start();
  // Returns once none is in a call.
  void stop();

 private:
  struct Caller;

  void remember(const Task& task);
  void work(Caller& caller);
  void note(std::atomic<size_t>& count);
  void await_all(const std::atomic<size_t>& count);
  void keep_off_this_core();

  SharedState* shared_;
  std::vector<std::unique_ptr<Caller>> callers_;
  std::deque<Task> latest_;        // the newest first
  std::vector<Task> small_tasks_;  // one for each function so far
  RandomStream rng_{0};
  int avoided_core_ = -1;

  std::mutex mutex_;
  std::condition_variable changed_;
  uint64_t round_ = 0;
  bool is_closing_ = false;
  std::atomic<bool> goes_on_ = false;
  std::atomic<uint64_t> calls_made_ = 0;
  std::atomic<bool> lacks_memory_ = false;
  // How many threads have begun calling in this round, and how many have finished.
  std::atomic<size_t> begun_ = 0;
  std::atomic<size_t> finished_ = 0;
};

}  // namespace ksweep

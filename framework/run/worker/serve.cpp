#include "run/worker/serve.hpp"

#include <fcntl.h>

#include <cstdio>

#include "operands/parallel.hpp"
#include "run/worker/executor.hpp"
#include "run/worker/fault_handler.hpp"
#include "run/worker/process.hpp"
#include "run/worker/reproducer.hpp"

namespace ksweep {
namespace {

// Returns false if the backend can run nothing more.
bool run_batch(std::string_view message, const Offering& offering, Executor& executor, Ledger& ledger) {
  wire::Reader reader(message);
  const auto settings = reader.next<CaseSettings>();
  set_helper_threads(settings.helper_threads);
  Case subject;
  Outcome outcome;
  wire::Writer writer;
  while (reader.remaining() > 0) {
    read_case(reader, offering, subject);
    executor.run(subject, settings, outcome);
    writer.clear();
    writer(outcome);
    const size_t used = ledger.used.load(std::memory_order_relaxed);
    if (used + writer.bytes().size() > Ledger::capacity)
      throw std::length_error("the outcomes of a batch are too long");
    writer.bytes().copy(&ledger.outcomes[used], writer.bytes().size());
    ledger.used.store(used + writer.bytes().size(), std::memory_order_release);
    if (outcome.ends_worker()) return false;
  }
  ledger.deadline = 0;
  return true;
}

void serve_host() {
  for (const int file : {worker_socket, worker_ledger, worker_memory_lock}) fcntl(file, F_SETFD, FD_CLOEXEC);
  std::setvbuf(stdout, nullptr, _IONBF, 0);  // what a library prints must outlive its crash
  const Mapping shared = map_ledger(worker_ledger);
  auto& ledger = *reinterpret_cast<Ledger*>(shared.get());

  std::string message;
  if (!receive_message(worker_socket, message)) return;
  const auto greeting = wire::Reader(message).next<Greeting>();
  const FloatingPointState host_state;
  const LoadedBackend backend(greeting.plugin_path, greeting.settings);
  wire::Writer answer;
  answer(backend.info());
  if (!send_message(worker_socket, answer.bytes()) || !backend.info().unavailable.empty()) return;

  const Offering offering(backend.info().functions);
  Executor executor(backend, offering, ledger, host_state);
  explain_faults(ledger, executor.operands());
  while (receive_message(worker_socket, message)) {
    if (message.empty()) {
      answer_with_program(backend, offering);
      continue;
    }
    if (!run_batch(message, offering, executor, ledger)) _exit(0);
    if (!send_message(worker_socket, "")) return;
  }
}

}  // namespace

void serve() {
  try {
    serve_host();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "ksweep's worker stopped: %s\n", error.what());
    _exit(1);
  }
  _exit(0);
}

}  // namespace ksweep

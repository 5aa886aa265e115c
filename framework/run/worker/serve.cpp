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
bool run_batch(wire::Reader& reader, const CaseSettings& settings, const Offering& offering, Executor& executor,
               Ledger& ledger) {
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

// `give_up` is called when the backend can run nothing more, before it is closed.
void serve_host(const WorkerFiles& files, void (*give_up)()) {
  const Mapping shared = map_ledger(files.ledger);
  auto& ledger = *reinterpret_cast<Ledger*>(shared.get());

  std::string message;
  if (!receive_message(files.socket, message)) return;
  const auto greeting = wire::Reader(message).next<Greeting>();
  const FloatingPointState host_state;
  const LoadedBackend backend(greeting.plugin_path, greeting.settings);
  wire::Writer answer;
  answer(backend.info());
  if (!send_message(files.socket, answer.bytes()) || !backend.info().unavailable.empty()) return;

  const Offering offering(backend.info().functions);
  Executor executor(backend, offering, ledger, host_state, files);
  std::optional<Company> company;
  const FaultHandler handler(ledger);
  FaultHandler::watch(executor.operands());
  while (receive_message(files.socket, message)) {
    if (message.empty()) {
      answer_with_program(backend, offering, files.socket);
      continue;
    }
    wire::Reader reader(message);
    const auto settings = reader.next<CaseSettings>();
    if (settings.callers > 1 && !company && backend.info().has_trait(KSWEEP_TRAIT_CONCURRENT_CALLERS))
      executor.keep_company(company.emplace(settings.callers - 1, greeting, offering, ledger, host_state));
    if (!run_batch(reader, settings, offering, executor, ledger)) return give_up();
    if (!send_message(files.socket, "")) return;
  }
}

bool try_to_serve(const WorkerFiles& files, void (*give_up)()) {
  try {
    serve_host(files, give_up);
    return true;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "ksweep's worker stopped: %s\n", error.what());
    return false;
  }
}

}  // namespace

void serve() {
  const WorkerFiles files;
  for (const int file : {files.socket, files.ledger, files.memory_lock}) fcntl(file, F_SETFD, FD_CLOEXEC);
  std::setvbuf(stdout, nullptr, _IONBF, 0);  // what a library prints must outlive its crash
  _exit(try_to_serve(files, [] { _exit(0); }) ? 0 : 1);
}

void serve_in_process(const WorkerFiles& files) {
  try_to_serve(files, [] {});
}

}  // namespace ksweep

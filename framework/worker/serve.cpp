#include "worker/serve.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "base/parallel.hpp"
#include "family/added_families.hpp"
#include "family/family_library.hpp"
#include "protocol/printed.hpp"
#include "worker/executor.hpp"
#include "worker/fault_handler.hpp"
#include "worker/host_link.hpp"
#include "worker/job.hpp"
#include "worker/library_list.hpp"

namespace ksweep {
namespace {

enum class Next { serve, close, give_up };

Next run_batch(wire::Reader& reader, const CaseSettings& settings, const OfferedFunctions& offering, Executor& executor,
               HostLink& host) {
  set_helper_threads(settings.helper_threads);
  Case subject;
  Outcome outcome;
  while (reader.remaining() > 0) {
    read_case(reader, offering, subject);
    const int64_t start = steady_nanoseconds();
    executor.run(subject, settings, outcome);
    // Once it has seen a failure that is so slow, the host may skip the like of it in the rest of the batch.
    constexpr int64_t slow_nanoseconds = 1'000'000'000;
    if (outcome.status == Status::fail && reader.remaining() > 0 && steady_nanoseconds() - start > slow_nanoseconds)
      host.shared().last_reply_at = host.shared().reply_bytes + 1;
    LibraryList::update();
    host.reply(outcome);
    if (needs_new_worker(outcome)) return Next::give_up;
    if (host.shared().last_reply_at != 0) return Next::close;
  }
  return Next::serve;
}

void reply_with_family(wire::Reader& request, HostLink& host) {
  const auto path = request.next<std::string>();
  host.reply(describe_family(path, request.next<std::string>()));
}

const Registered<WorkerJob> family_job_entry(0, {describe_family_job, reply_with_family});

void add_options(BackendInfo& info) {
  for (const auto& added : Registered<AddedOption>::all()) {
    const auto option = added.for_backend(info);
    for (auto& function : info.functions) {
      if (option && !function.has_previous_options &&
          std::ranges::count(function.options, option->name, &OptionInfo::name) == 0)
        function.options.push_back(*option);
    }
  }
}

// Returns whether the backend can be used.
bool introduce(BackendInfo& info, int output, HostLink& host) {
  // A sanitizer reports each place only once, so a case that reached this one later would seem to pass.
  if (const auto report = reported_error(read_printed(output)); report && info.unavailable.empty())
    info.unavailable = "an error was reported while it opened: " + report->reason;
  LibraryList::update();
  host.reply(info);
  host.finish();
  return info.unavailable.empty();
}

// How a worker that is a process ends. One that is a thread does nothing for either.
struct Ending {
  void (*give_up)() = [] {};  // when the backend can run nothing more, before it is closed
  void (*exit)() = [] {};     // once it is closed
};

void answer_requests(const OfferedFunctions& offering, Executor& executor, HostLink& host, const Ending& ending) {
  for (std::string request; host.receive(request); host.finish()) {
    wire::Reader reader(request);
    if (const auto name = reader.next<std::string>(); name != cases_request) {
      std::ranges::find(Registered<WorkerRequest>::all(), name, &WorkerRequest::name)
          ->answer(reader, offering, executor, host);
      continue;
    }
    const Next next = run_batch(reader, reader.next<CaseSettings>(), offering, executor, host);
    if (next == Next::give_up) ending.give_up();
    if (next != Next::serve) return;
  }
}

void serve_host(const WorkerFiles& files, const Ending& ending) {
  HostLink host(files.socket);
  std::string request;
  if (!host.receive(request)) return;
  wire::Reader first(request);
  const auto job_name = first.next<std::string>();
  for (const auto& family : first.next<std::vector<FamilyInfo>>()) add_family(family);
  for (const auto& job : Registered<WorkerJob>::all()) {
    if (job.name != job_name) continue;
    job.run(first, host);
    return host.finish();
  }

  const auto greeting = first.next<Greeting>();
  const LibraryList libraries(host.shared());
  const FloatingPointState host_state;
  std::optional<FaultHandler> handler;  // outlives the backend, so that a crash at exit has a backtrace
  {
    LoadedBackend backend(greeting.plugin_path, greeting.settings);
    for (const auto& family : added_families()) {  // a script may take longer to load than a case is allowed
      if (!family.plugin.empty()) describe_family(family.path, family.plugin);
    }
    BackendInfo& info = backend.info();
    add_options(info);
    if (!introduce(info, files.output, host)) return ending.give_up();

    const OfferedFunctions offering(info.functions);
    Executor executor(backend, offering, host.shared(), host_state, files);
    executor.add_checks({greeting, offering, host.shared(), host_state, executor});
    handler.emplace(host.shared());
    FaultHandler::watch(executor.operands());
    answer_requests(offering, executor, host, ending);
    FaultHandler::watch_none();
    executor.calls().allow(host.shared().exit_seconds);
    executor.calls().allow_between_calls(host.shared().exit_seconds);
  }
  ending.exit();
}

bool try_to_serve(const WorkerFiles& files, const Ending& ending) {
  try {
    serve_host(files, ending);
    return true;
  } catch (const FamilyError& error) {
    std::fprintf(stderr, "%s\n", error.what());  // CallWatch::is_in_family tells the host whose fault it is
    return false;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "ksweep's worker stopped: %s\n", error.what());
    return false;
  }
}

// A careless library may write to low descriptors or close them, so the worker keeps its own far from those.
int copy_to_high_number(int file) {
  constexpr rlim_t usual_limit = 1024;
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  return fcntl(file, F_DUPFD_CLOEXEC, static_cast<int>(std::min(limit.rlim_cur, usual_limit) * 3 / 4));
}

}  // namespace

void serve() {
  const WorkerFiles given;
  const WorkerFiles files{copy_to_high_number(given.output), copy_to_high_number(given.socket),
                          copy_to_high_number(given.memory_lock)};
  close(given.socket);
  close(given.memory_lock);
  std::setvbuf(stdout, nullptr, _IONBF, 0);  // what a library prints must outlive its crash
  // exit runs the library's destructors, which is when one that was built with --coverage writes its counts.
  _exit(try_to_serve(files, {.give_up = [] { _exit(0); }, .exit = [] { std::exit(0); }}) ? 0 : 1);
}

void serve_in_process(const WorkerFiles& files) { try_to_serve(files, {}); }

}  // namespace ksweep

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <iostream>

#include "cli/command.hpp"
#include "cli/selection.hpp"
#include "reports/terminal.hpp"
#include "supervisor/worker.hpp"
#include "tools/rocsolver/output.hpp"

namespace ksweep::rocsolver {
namespace {

constexpr auto refused = static_cast<ExitStatus>(255);

// A call that crashed, was refused or wrote where it should not has no time worth printing.
class BrokenCall : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

std::unique_ptr<Backend> open_device(const CommandLine& line) {
  auto spec = backends_named(line.backend.empty() ? std::vector<std::string>{} : std::vector{line.backend})[0];
  auto backend = std::make_unique<Backend>(spec);
  if (!backend->is_available()) throw Refusal("No devices found: " + backend->unavailability());
  if (line.device == 0) return backend;
  const bool has_devices = std::ranges::count(backend->info().settings, "device", &SettingInfo::key) > 0;
  spec.settings["device"] = std::to_string(line.device);
  if (has_devices) backend = std::make_unique<Backend>(spec);
  if (!has_devices || !backend->is_available()) throw Refusal("Invalid Device ID");
  return backend;
}

Outcome call(Backend& backend, Case subject, const CaseSettings& settings) {
  subject.space = backend.offering().names().find(subject.space->function).at(0);
  // As in the program itself, a read just outside an operand goes unnoticed.
  subject.set(*subject.space->find("guard"), Word("none"));
  const auto outcome = Worker(backend).run({&subject, 1}, settings);
  const auto place = fmt::format("{} on {}", subject.space->function, backend.spec().label);
  if (!outcome) throw BrokenCall(place + " ended its worker");
  if (!is_executed(outcome->status)) throw Refusal(fmt::format("Cannot run {}: {}", place, outcome->reason));
  if (is_failure(outcome->status) && outcome->symptom != Symptom::wrong_value)
    throw BrokenCall(fmt::format("{} failed: {}", place, outcome->reason));
  return *outcome;
}

Outcome timed(Backend& backend, const Case& subject, int64_t calls, int warm_up_calls) {
  const CaseSettings settings{
      .time = true, .timed_calls = calls, .warm_up_calls = warm_up_calls, .checks_values = false};
  auto outcome = call(backend, subject, settings);
  if (!outcome.timing) throw Refusal(backend.spec().label + " gives no times");
  return outcome;
}

std::string microseconds(const Outcome& outcome) {
  return fmt::to_string(std::round(outcome.timing->seconds * 1e9) / 1e3);
}

std::string host_microseconds(const Case& subject) {
  Backend host(parse_backend_spec("cpu_blas"));
  if (!host.is_available()) throw Refusal(host.unavailability() + "; --perf 1 needs no LAPACK on the host");
  return microseconds(timed(host, subject, 1, 1));
}

// The notes end the banner. With --perf 1 there is none, and scripts expect the numbers alone on standard output.
void note_substitutes(const CommandLine& line, const Request& request, const Outcome& timing) {
  std::ostream& out = line.is_terse ? std::cerr : std::cout;
  for (const auto& substitute : {request.substitute, timing.composed}) {
    if (!substitute.empty()) out << fmt::format("Note: what is timed for {} is {}\n", line.function, substitute);
  }
  if (line.is_hybrid) out << "Note: --alg_mode 1 has no effect; what is timed is the backend's usual algorithm\n";
}

ExitStatus measure(const CommandLine& line, const Request& request, Backend& backend) {
  std::vector<Column> results;
  if (!line.is_terse) results.push_back({"cpu_time_us", host_microseconds(request.subject)});
  const Outcome timing = timed(backend, request.subject, line.iterations, 2);
  note_substitutes(line, request, timing);
  results.push_back({"gpu_time_us", microseconds(timing)});
  Outcome checked;
  if (line.verifies) {
    checked = call(backend, request.subject, {});
    // So that the limit of the check is at n·ε, which is what the program's own tests allow.
    const double limit = 2 * request.function->type->unit_roundoff() * static_cast<double>(request.order);
    const double error = checked.error.value_or(is_failure(checked.status) ? HUGE_VAL : 0) * limit;
    results.push_back({"error", checked.status == Status::unchecked ? "nan" : fmt::format("{:.3g}", error)});
  }
  std::cout << (line.is_terse ? row_of_values(results)
                              : table("Arguments:", request.arguments) + table("Results:", results) + "\n")
            << std::flush;
  if (line.asks_hash && !line.is_terse && timing.digest)
    std::cout << fmt::format("hash(results)\n{:#018x}\n\n", *timing.digest);
  if (checked.status == Status::unchecked) std::cerr << "Not verified: these arguments do not ask for full accuracy\n";
  if (is_failure(checked.status)) std::cerr << "Verification failed: " << checked.reason << '\n';
  if (!request.unread_flags.empty())
    throw Refusal(fmt::format("Not all arguments were consumed: {}", fmt::join(request.unread_flags, " ")));
  return is_failure(checked.status) ? ExitStatus::failure : ExitStatus::ok;
}

ExitStatus bench(const CommandLine& line) {
  if (line.wants_help) {
    Terminal(Terminal::Stream::output, 80).print_line(help_text(), 4);
    return ExitStatus::ok;
  }
  const Request request = make_request(line);
  const auto backend = open_device(line);
  if (!line.is_terse) std::cout << banner(backend->info(), line.device) << std::flush;
  if (line.asks_memory && (request.notice == Notice::none || request.notice == Notice::quick_return)) {
    const auto size = request.notice == Notice::none
                          ? call(*backend, request.subject, {.only_asks_workspace = true}).reason
                          : "0 bytes";
    std::cout << notice_text(size + " of device memory are required");
  } else if (request.notice != Notice::none) {
    std::cout << notice_text(first_line_of(request.notice));
  } else {
    return measure(line, request, *backend);
  }
  return ExitStatus::ok;
}

ExitStatus bench_command(const Invocation& invocation) {
  try {
    return bench(CommandLine({invocation.arguments.begin() + 1, invocation.arguments.end()}));
  } catch (const BrokenCall& error) {
    std::cerr << error.what() << '\n';
    return ExitStatus::failure;
  } catch (const std::runtime_error& error) {
    std::cerr << error.what() << '\n';
    return refused;
  }
}

const Command bench_entry(120, "rocsolver-bench", "time a solver with the flags and output of rocsolver-bench",
                          bench_command, "ksweep rocsolver-bench -f getrf -r d -m 256 -v 1");

}  // namespace
}  // namespace ksweep::rocsolver

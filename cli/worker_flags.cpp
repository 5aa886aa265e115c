#include "cli/worker_flags.hpp"

#include <fmt/format.h>

#include "base/parallel.hpp"
#include "base/text.hpp"
#include "base/usage_error.hpp"
#include "supervisor/launch.hpp"

namespace ksweep {
namespace {

void set_callers(int64_t callers, SessionSettings& settings) {
  constexpr int64_t most_callers = CaseSettings::most_callers;
  if (callers < 1 || callers > most_callers)
    throw UsageError(fmt::format("--callers must be from 1 to {}", most_callers));
  if (callers == 1) return;
  if (settings.cases.time || settings.cases.estimate)
    throw UsageError("--callers goes with neither --time nor --estimate");
  settings.cases.callers = static_cast<int>(callers);
  if (settings.jobs == 0) settings.jobs = std::max(1, available_cores() / settings.cases.callers);
}

void set_launcher(const std::string& command, TimeLimit& limit) {
  try {
    if (shell_words(command).empty()) throw UsageError("the command is empty");
  } catch (const UsageError& error) {
    throw UsageError("--launcher", error.what());
  }
  chosen_launch().launcher = command;
  if (limit.is_fixed()) return;
  constexpr double slowdown = 30;  // of an emulator, roughly
  limit.seconds *= slowdown;
  limit.slowest_operations_per_second /= slowdown;
}

void set_in_process(SessionSettings& settings, size_t backend_count) {
  if (backend_count > 1 || settings.jobs > 1) throw UsageError("--in-process takes one backend and one job");
  if (!settings.baseline.faults.empty()) throw UsageError("--in-process takes no --baseline");
  settings.jobs = 1;
  settings.diagnoses = false;
  chosen_launch().is_in_process = true;
}

}  // namespace

std::vector<Flag> WorkerFlags::flags() {
  return {
      {"--callers", "N", "call each case again while N - 1 other threads of its worker call others", &callers_},
      {"--launcher", "COMMAND", "start workers under this command, such as valgrind or qemu-x86_64", &launchers_},
      {"--in-process", "", "call the backend in ksweep's own process, with no time limit, for a debugger",
       &in_process_},
  };
}

void WorkerFlags::apply(SessionSettings& settings, size_t backend_count) const {
  if (in_process_ && !launchers_.empty())
    throw UsageError("--in-process starts no worker for --launcher to start; put the launcher before ksweep");
  if (in_process_) set_in_process(settings, backend_count);
  if (!launchers_.empty()) set_launcher(launchers_.back(), settings.cases.limit);
  if (callers_) set_callers(*callers_, settings);
}

}  // namespace ksweep

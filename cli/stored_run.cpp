#include "cli/stored_run.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "reports/console.hpp"
#include "reports/writers.hpp"

namespace ksweep {
namespace {

bool is_standard_output(const std::string& path) {
  struct stat named {};
  struct stat standard {};
  return stat(path.c_str(), &named) == 0 && fstat(STDOUT_FILENO, &standard) == 0 && named.st_dev == standard.st_dev &&
         named.st_ino == standard.st_ino;
}

}  // namespace

ExitStatus show_stored_run(MergedResults& files, const std::vector<std::string>& outputs, ComparisonSettings settings,
                           const DetailFlags& detail, const Invocation& invocation) {
  detail.check();
  settings.origins = files.origins();
  settings.is_verbose = detail.is_verbose;
  auto writers = std::make_unique<Writers>(outputs, settings);
  const Summary& summary = writers->summary();
  // A report that goes there must come first.
  const bool is_quiet = detail.is_quiet || std::ranges::any_of(outputs, is_standard_output);
  Sinks sinks;
  sinks.add(std::move(writers));
  sinks.add(make_console({.program = invocation.program, .is_quiet = is_quiet}, summary));
  sinks.add(make_verdict_console(summary, false));
  files.play(sinks);
  return summary.exit_status();
}

}  // namespace ksweep

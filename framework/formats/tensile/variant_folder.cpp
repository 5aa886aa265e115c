#include "formats/tensile/variant_folder.hpp"

#include <fmt/format.h>

#include "results/results_writer.hpp"
#include "space/usage_error.hpp"

namespace ksweep::tensile {
namespace {

using Path = std::filesystem::path;

constexpr const char* configuration_file = "test.yaml";
constexpr const char* log_file = "test.log";
constexpr const char* results_file = "results.jsonl";
// Where Tensile itself left its results for the variant.
constexpr const char* tensile_results = "1_BenchmarkProblems";

Path path_of(const std::string& name) { return Path("data") / name; }

// Old files are removed rather than overwritten, as they may be links to something else.
Path cleared(Path folder) {
  try {
    create_directories(folder);
    for (const char* file : {configuration_file, log_file, results_file}) remove(folder / file);
    remove_all(folder / tensile_results);
  } catch (const std::filesystem::filesystem_error& error) {
    throw UsageError(fmt::format("cannot write {}: {}", error.path1().string(), error.code().message()));
  }
  return folder;
}

Grade grade_of(const EndRecord& end) {
  if (end.totals.failures() > 0) return Grade::fail;
  if (!end.errors.empty()) return Grade::incomplete;
  return end.totals[Status::pass] == end.totals.all() ? Grade::pass : Grade::unsupported;
}

}  // namespace

std::string_view name_of(Grade grade) {
  constexpr std::array names{"PASS", "FAIL", "UNSUPPORTED", "INCOMPLETE"};
  return names.at(static_cast<size_t>(grade));
}

void VariantFolder::check(const std::string& name, const std::vector<std::string>& inputs) {
  const Path folder = path_of(name);
  std::error_code absent;
  const auto status = symlink_status(folder, absent);
  if (!exists(status)) return;
  if (!is_directory(status))
    throw UsageError(fmt::format("cannot replace {}: it is a link or a file, not a folder", folder.string()));
  const auto inside = (canonical(folder) / "").string();
  for (const auto& input : inputs) {
    if (canonical(Path(input), absent).string().starts_with(inside))
      throw UsageError(fmt::format("{} is an input, and lies in a folder that would be replaced", input));
  }
}

VariantFolder::VariantFolder(const std::string& name, std::string_view configuration, const RunRecord& run,
                             std::string_view heading)
    : path_(cleared(path_of(name))), log_(path_ / log_file), results_(make_results_writer(path_ / results_file)) {
  OutputFile copy(path_ / configuration_file);
  copy.write(configuration);
  copy.flush();
  log_.write(fmt::format("{}\n", heading));
  results_->begin(run);
}

void VariantFolder::add_case(const CaseRecord& record, std::string_view repeat) {
  const Outcome& outcome = record.outcome;
  totals_.add(outcome.status);
  results_->add_case(record);
  log_.write(fmt::format("{} {}\n", name_of(outcome.status), record.text()));
  if (!outcome.reason.empty()) log_.write(fmt::format("    {}\n", outcome.reason));
  if (!outcome.printed.empty()) log_.write(fmt::format("    printed: {}\n", outcome.printed));
  if (!repeat.empty()) log_.write(fmt::format("    repeat: {}\n", repeat));
}

Grade VariantFolder::finish(const std::vector<std::string>& errors) {
  const EndRecord end{.totals = totals_, .errors = errors};
  results_->end(end);
  for (const auto& error : errors) log_.write(error + "\n");
  const Grade grade = grade_of(end);
  // Tensile's own closing line, which scripts look for.
  log_.write(fmt::format("clientExit={} for {}\n", grade == Grade::pass ? "0 (PASS)" : "1 (ERROR)",
                         (path_ / configuration_file).string()));
  log_.flush();
  return grade;
}

}  // namespace ksweep::tensile

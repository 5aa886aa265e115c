#include "tools/tensile/variant_folder.hpp"

#include <fmt/format.h>

#include "base/usage_error.hpp"
#include "reports/jsonl/results_writer.hpp"
#include "tools/common/stamp.hpp"

namespace ksweep::tensile {
namespace {

using Path = std::filesystem::path;

constexpr const char* configuration_file = "test.yaml";
constexpr const char* log_file = "test.log";
constexpr const char* results_file = "results.jsonl";
constexpr std::string_view yaml_comment = "#";

Path path_of(const std::string& name) { return Path("data") / name; }

Path created(Path folder) {
  std::error_code failure;
  create_directories(folder, failure);
  if (failure) throw UsageError(fmt::format("cannot write {}: {}", folder.string(), failure.message()));
  return folder;
}

// Tensile's own script uses the same folders, and the first two names.
void check_files_are_ours(const Path& folder, const std::function<std::string()>& configuration) {
  const auto check = [&](const char* name, const auto& is_ours) {
    const auto text = contents_at_risk(folder / name);
    if (!is_symlink(folder / name) && (text.empty() || is_ours(text))) return;
    throw UsageError(
        fmt::format("{} would be replaced, but ksweep did not write it, or it has been edited since; move it, or run "
                    "in another folder",
                    (folder / name).string()));
  };
  // Earlier releases added no stamp.
  check(configuration_file,
        [&](const std::string& text) { return has_valid_stamp(text, yaml_comment) || text == configuration(); });
  check(log_file, [](const std::string& text) { return text.find(" --function ") != std::string::npos; });
  check(results_file, [](const std::string& text) { return text.starts_with(R"({"type":"run")"); });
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

void VariantFolder::check(const std::string& name, const std::vector<std::string>& inputs,
                          const std::function<std::string()>& configuration) {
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
  check_files_are_ours(folder, configuration);
}

VariantFolder::VariantFolder(const std::string& name, std::string_view configuration, const RunRecord& run,
                             std::string_view heading)
    : path_(created(path_of(name))),
      configuration_(path_ / configuration_file),
      log_(path_ / log_file),
      results_(make_results_writer(path_ / results_file)) {
  configuration_.write(stamped(std::string(configuration), yaml_comment));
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
  if (totals_.all() == 0) return grade;
  // UNSUPPORTED is a verdict too, and must not leave an earlier PASS for scripts to find.
  const auto shortfall = errors.empty() ? Shortfall::none : Shortfall::cut_short;
  configuration_.commit(shortfall);
  log_.commit(shortfall);
  return grade;
}

}  // namespace ksweep::tensile

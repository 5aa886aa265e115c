#include "cli/resumed_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <fstream>

#include "base/usage_error.hpp"
#include "reports/changed_library.hpp"
#include "reports/jsonl/results_writer.hpp"
#include "supervisor/identity.hpp"

namespace ksweep {
namespace {

bool has_first_line(const std::string& path) {
  if (!std::filesystem::exists(path)) return false;
  if (!std::filesystem::is_regular_file(path)) throw UsageError(fmt::format("cannot resume {}: it is no file", path));
  constexpr std::string_view opening = R"({"type":"run")";
  std::ifstream file(path, std::ios::binary);
  std::string start(opening.size(), '\0');
  start.resize(file.read(start.data(), opening.size()).gcount());
  return !opening.starts_with(start) || !file.ignore(std::numeric_limits<std::streamsize>::max(), '\n').eof();
}

std::vector<std::string> labels_in(const RunRecord& run) {
  std::vector<std::string> labels;
  for (const auto& backend : run.backends) labels.push_back(backend.label);
  return labels;
}

void require_same(std::string_view what, const auto& earlier, const auto& now) {
  if (earlier != now) throw UsageError(fmt::format("its {} is '{}', and this run's is '{}'", what, earlier, now));
}

void require_same_libraries(const LibraryKeys& earlier, const LibraryKeys& now) {
  if (const auto path = changed_library(earlier, now))
    throw UsageError(fmt::format("the library {} has changed since", *path));
}

// One that is gone is no change: a runtime's cache of compiled kernels may have been emptied.
void require_unchanged_files(const LibraryKeys& earlier) {
  std::vector<std::string> paths;
  for (const auto& [path, key] : earlier) paths.push_back(path);
  require_same_libraries(earlier, keys_of(paths));
}

// Stops the run if a case loads another build of a library than the earlier cases did, as from another folder.
class LibraryCheck : public Sink {
 public:
  explicit LibraryCheck(const std::vector<LibraryKeys>& earlier) : earlier_(&earlier) {}

  void add_case(const CaseRecord& record) override {
    if (record.is_resumed || record.outcome.loaded.empty()) return;
    if (const auto path = changed_library((*earlier_)[record.backend], record.outcome.loaded))
      throw UsageError(fmt::format("cannot resume: {} is not the build that the earlier cases used", *path));
  }

 private:
  const std::vector<LibraryKeys>* earlier_;
};

void require_same_run(const RunRecord& earlier, const RunRecord& run) {
  const auto joined = [](const std::vector<std::string>& words) { return fmt::to_string(fmt::join(words, " ")); };
  require_same("version of ksweep", earlier.version, run.version);
  require_same("seed", earlier.seed, run.seed);
  require_same("shard", earlier.shard.text(), run.shard.text());
  require_same("list of backends", joined(labels_in(earlier)), joined(labels_in(run)));
  require_same("choice of flags", joined(earlier.modes), joined(run.modes));
  for (size_t i = 0; i < run.backends.size(); ++i) {
    const BackendRecord& before = earlier.backends[i];
    const BackendRecord& now = run.backends[i];
    require_same("library", before.library, now.library);
    require_same("backend", before.spec, now.spec);
    require_same("device", before.device, now.device);
    require_same("choice of kernels", before.kernels, now.kernels);
    if (before.loaded.empty() && before.files != now.files)
      throw UsageError("it does not say which libraries were loaded, so they may have changed since");
    require_same_libraries(before.loaded, now.loaded);
    if (before.files != now.files)
      throw UsageError(fmt::format("the library, the plugin or another file of {} has changed since", now.label));
    if (before.walk != now.walk) throw UsageError("it is of another suite, or of other options");
  }
}

}  // namespace

ResumedFile::ResumedFile(const std::string& path) : file_(path), has_begun_(has_first_line(path)) {
  if (has_begun_) file_.claim();
}

void ResumedFile::match(const RunRecord& run, const std::vector<const Walk*>& walks, std::vector<Share>& shares) {
  loaded_.resize(run.backends.size());
  if (!has_begun_) return;
  try {
    FinishedCases reader(file_.path());
    require_same_run(reader.run(), run);
    Case subject;
    finished_ = reader.read_finished([&](const CaseRecord& record) {
      if (!shares[record.backend].take(record.index))
        throw UsageError(fmt::format("case {} is there twice, or is not this run's", record.index));
      walks[record.backend]->write_case(record.index, subject);
      require_same("case", record.stored_text, to_text(subject));
      loaded_[record.backend].insert(record.outcome.loaded.begin(), record.outcome.loaded.end());
    });
    std::ranges::for_each(loaded_, require_unchanged_files);
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("cannot resume {}: {}; give --out another file, or leave out --resume to start afresh",
                                 file_.path().string(), error.what()));
  }
}

void ResumedFile::replay(size_t backend, const TakeCase& take) const {
  if (finished_.totals.all() == 0) return;
  const auto take_own = [&](const CaseRecord& record) {
    if (record.backend == backend) take(record);
  };
  FinishedCases(file_.path()).replay(finished_, take_own);
}

std::unique_ptr<Sink> ResumedFile::make_writer() {
  auto sinks = std::make_unique<Sinks>();
  sinks->add(std::make_unique<LibraryCheck>(loaded_));
  sinks->add(make_results_appender(file_, finished_));
  return sinks;
}

}  // namespace ksweep

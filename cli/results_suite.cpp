#include "cli/results_suite.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "backend/backend_spec.hpp"
#include "base/text.hpp"
#include "base/usage_error.hpp"
#include "base/word_list.hpp"
#include "formats/suite_file.hpp"
#include "reports/jsonl/results_file.hpp"
#include "reports/terminal.hpp"

namespace ksweep {
namespace {

using FlagValues = std::map<std::string, std::vector<std::string>>;

// The flags that change what becomes of a case. --launcher is not among them: a file must not choose a command to run.
FlagValues deciding_flags_in(const std::vector<std::string>& words) {
  FlagValues flags;
  for (size_t i = 0; i < words.size(); ++i) {
    const size_t equals = words[i].find('=');
    auto name = words[i].substr(0, equals);
    if (name.starts_with("-b") || name.starts_with("-j")) name = name[1] == 'b' ? "--backend" : "--jobs";
    if (name == "--strict") flags[name];
    if (!is_listed("--backend --jobs --seed --family --input --callers --timeout", name)) continue;
    flags[name].push_back(equals != std::string::npos ? words[i].substr(equals + 1)
                          : i + 1 < words.size()      ? words[i + 1]
                                                      : "");
  }
  return flags;
}

class StoredFailures : public Sink {
 public:
  explicit StoredFailures(const std::string& path) : file_(path) { errors = file_.read(*this).errors; }

  void add_case(const CaseRecord& record) override {
    if (!is_failure(record.outcome.status)) return;
    backends_.insert(record.backend);
    cases_.emplace(record.index, record.text());
  }

  // A failure that needs earlier cases would pass alone.
  void add_finding(const Finding& finding) override {
    const size_t before = sequences_.size();
    for (size_t i = 0; i + 1 < finding.replay.size(); ++i) {
      if (finding.replay[i] == "--after") sequences_.push_back(finding.replay[i + 1]);
    }
    if (sequences_.size() > before) sequences_.push_back(finding.smallest);
  }

  std::vector<std::string> lines() const {
    std::vector<std::string> all = sequences_;
    for (const auto& [index, text] : cases_) all.push_back(text);
    return all;
  }

  FlagValues flags() const {
    const RunRecord& run = file_.run();
    FlagValues flags;
    for (const size_t place : backends_) {
      const BackendRecord& backend = run.backends.at(place);
      FlagValues own = deciding_flags_in(backend.command.value_or(run.command));
      own.erase("--backend");
      own.erase("--jobs");
      flags.merge(own);
      if (std::ranges::count(flags["--backend"], backend.spec) == 0) flags["--backend"].push_back(backend.spec);
      const auto seed = fmt::to_string(backend.seed.value_or(run.seed));
      if (place == *backends_.begin()) flags["--seed"].clear();
      if (std::ranges::count(flags["--seed"], seed) == 0) flags["--seed"].push_back(seed);
    }
    if (!sequences_.empty()) flags["--jobs"] = {"1"};
    return flags;
  }

  std::vector<std::string> errors;

 private:
  ResultsFile file_;
  std::set<size_t> backends_;
  std::set<std::pair<uint64_t, std::string>> cases_;
  std::vector<std::string> sequences_;
};

Suite read_failures(const std::string& path, const WalkText& /*command_line*/) {
  const StoredFailures failures(path);
  for (const auto& error : failures.errors) print_error(error + "; it may lack some failures");
  auto lines = failures.lines();
  if (lines.empty()) throw UsageError(path, "no case in it failed, so there is none to run again");
  return {{.lines = [path, lines = std::move(lines)](const auto& take) {
    for (const auto& line : lines) {
      WalkText walk = parse_case_words(shell_words(line), path);
      take(walk);
    }
  }}};
}

const Registered<SuiteFormat> results_suite_entry(50, {".jsonl", read_failures});

void require_harmless(const std::string& spec, const std::string& path) {
  for (const auto& [name, value] : parse_backend_spec(spec).environment) {
    if (name.starts_with("LD_"))
      throw UsageError(path, fmt::format("its backend sets {}; to allow that, give -b {}", name, shell_quote(spec)));
  }
}

}  // namespace

Invocation with_flags_of_results(Invocation invocation, bool takes_jobs) {
  const std::vector<std::string> words = invocation.arguments;
  const FlagValues given = deciding_flags_in(words);
  FlagValues added;
  for (size_t i = 1; i < words.size(); ++i) {
    const std::string path = with_home(words[i]);
    std::error_code absent;
    if (!lower_case(path).ends_with(".jsonl") || words[i - 1] == "--out" ||
        !std::filesystem::is_regular_file(path, absent))
      continue;
    for (const auto& [name, values] : StoredFailures(path).flags()) {
      if (given.contains(name) || (name == "--jobs" && !takes_jobs)) continue;
      auto& all = added[name];
      for (const auto& value : values) {
        if (name == "--backend") require_harmless(value, path);
        if (std::ranges::count(all, value) == 0) all.push_back(value);
      }
      if (name == "--seed" && all.size() > 1)
        throw UsageError(path,
                         fmt::format("the failures have the seeds {}; choose one with --seed", prose_list(all, "and")));
    }
  }
  for (const auto& [name, values] : added) {
    if (values.empty()) invocation.arguments.push_back(name);
    for (const auto& value : values) invocation.arguments.insert(invocation.arguments.end(), {name, value});
  }
  return invocation;
}

}  // namespace ksweep

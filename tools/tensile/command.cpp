#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <map>

#include "base/interruption.hpp"
#include "base/text.hpp"
#include "base/usage_error.hpp"
#include "cli/run_flags.hpp"
#include "cli/selection.hpp"
#include "reports/console.hpp"
#include "reports/terminal.hpp"
#include "reports/writers.hpp"
#include "supervisor/replay.hpp"
#include "tools/tensile/variant_folder.hpp"
#include "tools/tensile/variants.hpp"

namespace ksweep {
namespace {

using tensile::Grade;
using tensile::VariantFolder;
using tensile::Variants;

// Divides the records of one session among the variants, so that the backend is opened only once.
class VariantReporter : public Sink {
 public:
  VariantReporter(std::vector<const Variants*> files, std::string program, ReplayOf replay_of)
      : files_(std::move(files)), program_(std::move(program)), replay_of_(std::move(replay_of)) {}

  void begin(const RunRecord& run) override {
    run_ = run;
    heading_ = fmt::format("{}: {}", run.backends[0].label, describe(run.backends[0]));
    Terminal(Terminal::Stream::error).print_line(heading_);
    start_variant();
  }

  void add_case(const CaseRecord& record) override {
    early_.emplace(record.index, std::pair(*record.subject, record.outcome));
    while (auto next = early_.extract(next_index_)) {
      take(next.mapped().first, next.mapped().second);
      ++next_index_;
    }
  }

  void add_finding(const Finding& finding) override {
    Terminal errors(Terminal::Stream::error);
    errors.print_line(errors.paint(Tone::bad, finding.summary));
    errors.print_line("    " + errors.paint(Tone::plain, finding.reason));
    errors.print_command("    repeat: ", command_line(finding.replay));
  }

  void end(const EndRecord& end) override {
    if (folder_) finish_variant(end.errors);
    const size_t unfinished =
        variant_count() - grades_[Grade::pass] - grades_[Grade::fail] - grades_[Grade::unsupported];
    std::cout << fmt::format("{} variants: {} passed, {} failed, {} unsupported{} (problems: {})\n",
                             with_commas(variant_count()), grades_[Grade::pass], grades_[Grade::fail],
                             grades_[Grade::unsupported],
                             unfinished > 0 ? fmt::format(", {} unfinished", unfinished) : "", describe(end.totals));
  }

  bool has_passes() const { return grades_.contains(Grade::pass) && grades_.at(Grade::pass) > 0; }

 private:
  size_t variant_count() const { return files_.size() * Variants::count; }
  const Variants& file() const { return *files_[variant_ / Variants::count]; }
  std::string name() const { return file().name(variant_ % Variants::count); }
  std::string command_line(const std::vector<std::string>& arguments) const {
    return fmt::format("{} {}", shell_quote(program_), shell_line(arguments));
  }

  void start_variant() {
    folder_.emplace(name(), yaml_text(file().configuration(variant_ % Variants::count)), run_, heading_);
    problem_ = 0;
    std::cout << name() << " started\n" << std::flush;
  }

  void take(const Case& subject, const Outcome& outcome) {
    folder_->add_case({0, problem_++, subject.space->function, outcome, &subject},
                      is_failure(outcome.status) ? command_line(replay_of_(0, subject)) : "");
    if (problem_ < file().problems_in_each()) return;
    finish_variant({});
    if (++variant_ < variant_count()) start_variant();
  }

  void finish_variant(const std::vector<std::string>& errors) {
    const Grade grade = folder_->finish(errors);
    folder_.reset();
    ++grades_[grade];
    std::cout << name() << ' ' << name_of(grade) << '\n' << std::flush;
  }

  std::vector<const Variants*> files_;
  std::string program_;
  ReplayOf replay_of_;
  RunRecord run_;
  std::string heading_;
  std::map<uint64_t, std::pair<Case, Outcome>> early_;  // records that arrived before those of earlier cases
  uint64_t next_index_ = 0;
  size_t variant_ = 0;    // counted through all the files
  uint64_t problem_ = 0;  // within the variant
  std::optional<VariantFolder> folder_;
  std::map<Grade, size_t> grades_;
};

std::string stem_of(const std::string& path) { return std::filesystem::path(path).stem(); }

void check_stems(const std::vector<std::string>& paths) {
  if (paths.empty()) throw UsageError("name a Tensile configuration file");
  for (const auto& path : paths) {
    const auto& first = *std::ranges::find(paths, stem_of(path), stem_of);
    if (&first != &path)
      throw UsageError(fmt::format("{} and {} would give their variants the same names; rename one", first, path));
  }
}

ExitStatus tensile_command(const Invocation& invocation) {
  RunFlags common;
  std::vector<std::string> paths;
  std::vector<std::string> outputs;
  std::vector<Flag> flags{
      {"FILE", "", "a Tensile configuration", &paths},
      {"--out", "FILE", "also write the results of all variants, as `run` does; repeatable", &outputs, "Output"}};
  constexpr std::array<std::string_view, 7> taken{"-b,--backend", "-j,--jobs", "--timeout",  "--seed",
                                                  "--strict",     "--time",    "--no-shrink"};
  std::ranges::copy_if(common.flags(), std::back_inserter(flags),
                       [&](const Flag& flag) { return std::ranges::count(taken, flag.names) > 0; });
  invocation.parse(
      "Runs 128 variants of each Tensile configuration on one backend: transposed, conjugated, batched and scaled.\n"
      "Each variant's configuration, log and results replace those in data/<name>/.",
      flags);
  const auto settings = common.settings(invocation, {});
  check_stems(paths);
  check_distinct(outputs, paths);
  std::vector<YamlNode> configurations;
  for (const auto& path : paths) configurations.push_back(read_yaml(path));

  auto assignments = open_backends(common.backends, common.families);
  if (assignments.size() > 1) throw UsageError("tensile takes one backend, since each variant has one folder");
  const Backend& backend = *assignments[0].backend;
  auto walk = std::make_unique<Sequence>();
  std::vector<const Variants*> files;
  for (size_t i = 0; i < paths.size(); ++i) {
    auto variants =
        std::make_unique<Variants>(stem_of(paths[i]), std::move(configurations[i]), backend.offering().names());
    for (size_t variant = 0; variant < Variants::count; ++variant)
      VariantFolder::check(variants->name(variant), paths, [&] { return yaml_text(variants->configuration(variant)); });
    files.push_back(variants.get());
    walk->add(std::move(variants));
  }
  assignments[0].walk = std::move(walk);

  auto reporter = std::make_unique<VariantReporter>(files, invocation.program, [&](size_t, const Case& subject) {
    return replay_arguments(backend.spec(), settings.cases, subject);
  });
  const VariantReporter& grades = *reporter;
  Sinks sinks;
  if (!outputs.empty()) sinks.add(std::make_unique<Writers>(outputs));
  sinks.add(std::move(reporter));
  catch_interruptions();
  const EndRecord end = run_session(assignments, settings, sinks).end;
  for (const auto& error : end.errors) print_error(error);
  const ExitStatus status = end.exit_status();
  return status == ExitStatus::ok && !grades.has_passes() ? ExitStatus::error : status;
}

const Command tensile_entry(110, "tensile", "run 128 variants of each Tensile configuration", tensile_command,
                            "ksweep tensile zgemm.yaml -b cpu_blas");

}  // namespace
}  // namespace ksweep

#include "cli/run_flags.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <iostream>

#include "base/interruption.hpp"
#include "base/text.hpp"
#include "base/usage_error.hpp"
#include "base/word_list.hpp"
#include "cli/launcher_rank.hpp"
#include "cli/resumed_file.hpp"
#include "cli/selection.hpp"
#include "formats/baseline_file.hpp"
#include "formats/suite_file.hpp"
#include "reports/best/best.hpp"
#include "reports/console.hpp"
#include "reports/output_file.hpp"
#include "reports/progress_console.hpp"
#include "reports/writers.hpp"
#include "supervisor/identity.hpp"
#include "supervisor/replay.hpp"

namespace ksweep {
namespace {

constexpr std::string_view shard_mark = "{shard}";

bool is_results_file(const std::string& path) {
  return lower_case(std::filesystem::path(path).extension().string()) == ".jsonl";
}

// The command that runs the same cases without a launcher or an earlier file, and whatever the console shows.
std::vector<std::string> standalone_command(const std::vector<std::string>& given, const Shard& shard, bool is_shard) {
  const auto is_detail = [](const std::string& word) { return is_listed("-q --quiet -v --verbose", word); };
  std::vector<std::string> command;
  for (size_t i = 0; i < given.size(); ++i) {
    if (given[i] == "--shard") {
      ++i;
    } else if (given[i] != "--resume" && !is_detail(given[i]) && !given[i].starts_with("--shard=")) {
      command.push_back(given[i]);
    }
  }
  if (is_shard) command.insert(command.end(), {"--shard", shard.text()});
  return command;
}

}  // namespace

std::vector<Flag> RunFlags::flags() {
  std::vector<Flag> all;
  add_group(all, "Backends",
            {{"-b,--backend", "NAME[:KEY=VALUE,...]", "a backend; repeatable (default: KSWEEP_BACKEND, else cpu_blas)",
              &backends},
             family_flag(families)});
  add_group(all, "Output",
            {{"--out", "FILE", "write the results in the format that the extension names; repeatable", &outputs_}});
  add_group(all, "Output", detail_.flags());
  add_group(all, "Checking",
            {{"--seed", "N", fmt::format("for all random choices (default: {})", CaseSettings::default_seed), &seed_},
             {"--strict", "", "fail on traits, the legitimate differences from reference BLAS", &strict_},
             {"--no-shrink", "", "do not run further cases to find the causes of failures", &no_shrink_},
             {"--baseline", "FILE", "the failures to expect; a file, or the name of an installed baseline", &baseline_},
             {"--write-baseline", "FILE", "save the findings as a baseline, or bring one up to date", &new_baseline_}});
  add_group(all, "Timing",
            {{"--time", "", "time each case that passes, and print the times", &time_},
             {"--cold", "", "with --time: evict the operands from the caches before each call", &cold_},
             {"--time-limit", "SECONDS",
              fmt::format("with --time: the most to spend on one case, once a GPU has settled (default: {})",
                          CaseSettings().timing_seconds),
              &timing_seconds_},
             {"--estimate", "", "take a model's figures alone, with no operands", &estimate_},
             {"--best", "", "keep only the fastest valid choice of the backend's own options for each problem", &best_},
             {"--best-of", "OPTION,...", "as --best, but choose only these options; the others are part of the problem",
              &best_of_},
             {"--write-tuning", "FILE", "with --best: save the winners as TOML", &tuning_}});
  add_group(all, "Long runs",
            {{"--shard", "I/N|auto",
              "run one of N parts, from 1; auto asks Slurm or mpirun. {shard} in --out becomes I", &shards_},
             {"--resume", "", "keep the cases in the .jsonl file of --out, and run the rest", &resume_}});
  add_group(all, "Workers",
            {{"-j,--jobs", "N", "worker processes (default: one for each core, or one for a device)", &jobs_},
             {"--timeout", "SECONDS", "how long one call may take (default: by its size)", &timeout_}});
  add_group(all, "Workers", workers_.flags());
  return all;
}

Rank RunFlags::rank() const {
  if (shards_.empty()) return {};
  if (shards_.size() > 1) throw UsageError("--shard is given more than once");
  try {
    if (!same_letters(trim(shards_[0]), "auto")) return {Shard::parse(shards_[0])};
    const Rank found = rank_from_launcher();
    for (const auto& output : outputs_) {
      if (found.shard.count > 1 && output.find(shard_mark) == std::string::npos)
        throw UsageError(fmt::format("every shard would write {}; put {} in its name", output, shard_mark));
    }
    return found;
  } catch (const UsageError& error) {
    throw UsageError("--shard", error.what());
  }
}

std::vector<std::string> RunFlags::outputs_for(const Shard& shard) const {
  auto outputs = outputs_;
  for (auto& output : outputs) {
    for (size_t at = output.find(shard_mark); at != std::string::npos; at = output.find(shard_mark)) {
      if (shards_.empty()) throw UsageError(fmt::format("--out {} needs --shard", output));
      output.replace(at, shard_mark.size(), fmt::to_string(shard.number));
    }
  }
  return outputs;
}

SessionSettings RunFlags::settings(const Invocation& invocation, TimeLimit limit) const {
  detail_.check();
  constexpr int64_t most_jobs = 1024;
  if (jobs_ && (*jobs_ < 1 || *jobs_ > most_jobs))
    throw UsageError(fmt::format("--jobs must be from 1 to {}", most_jobs));
  if (timeout_ && *timeout_ <= 0) throw UsageError("--timeout must be more than 0");
  if ((cold_ || timing_seconds_) && !time_) throw UsageError("--cold and --time-limit need --time");
  if (timing_seconds_ && *timing_seconds_ <= 0) throw UsageError("--time-limit must be more than 0");
  if (!tuning_.empty() && !keeps_best()) throw UsageError("--write-tuning needs --best");
  if (seed_ && *seed_ < 0) throw UsageError("--seed must not be negative");
  if (keeps_best() && runs_a_part())
    throw UsageError("--best needs every case at once, so it does not go with --shard or --resume");
  const bool is_stored = std::ranges::any_of(outputs_, is_results_file);
  if (resume_ && !is_stored) throw UsageError("--resume needs the results file, as in --out results.jsonl");
  const Rank place = rank();
  if (place.shard.count > 1 && !new_baseline_.empty()) {
    throw UsageError(
        "a shard sees too little for --write-baseline; merge the shards with `report --out all.jsonl`, then repeat "
        "this command without --shard and with --resume --out all.jsonl");
  }
  // Workers inherit it.
  if (place.local_rank) setenv(KSWEEP_LOCAL_RANK, fmt::to_string(*place.local_rank).c_str(), 1);
  SessionSettings settings{
      .cases = {.seed = static_cast<uint64_t>(seed_.value_or(CaseSettings::default_seed)),
                .limit = timeout_ ? TimeLimit::fixed(*timeout_) : limit,
                .strict = strict_,
                .estimate = estimate_,
                .time = time_,
                .cold_caches = cold_,
                .timing_seconds = timing_seconds_.value_or(CaseSettings().timing_seconds)},
      .command = standalone_command(invocation.arguments, place.shard, !shards_.empty()),
      .jobs = static_cast<int>(jobs_.value_or(0)),
      .diagnoses = !no_shrink_,
      .baseline = baseline_.empty() ? Baseline{} : read_baseline(locate_config(baseline_, "baselines", "baseline")),
      .rank = place,
      .is_stored = is_stored};
  workers_.apply(settings, backends.size());
  return settings;
}

Choices RunFlags::choices_for(const std::vector<const Backend*>& available) const {
  if (!tuning_.empty() && available.size() > 1) throw UsageError("--write-tuning takes one backend");
  std::vector<const OfferedFunctions*> all_offered;
  for (const auto* backend : available) {
    if (!backend->info().is_model && !time_)
      throw UsageError(fmt::format("--best needs --time, since {} is not a model", backend->spec().label));
    all_offered.push_back(&backend->offering());
  }
  std::vector<std::string> named;
  for (const auto& list : best_of_) {
    for (const auto name : split(list, ',')) named.emplace_back(name);
  }
  return {all_offered, named};
}

ExitStatus RunFlags::execute(std::vector<Assignment>& assignments, const SessionSettings& settings,
                             const Invocation& invocation, std::vector<std::string> inputs, bool shows_failures) const {
  auto files_out = outputs_for(settings.rank.shard);
  auto outputs = files_out;
  if (!tuning_.empty()) outputs.push_back(tuning_);
  const auto reports = outputs;
  std::optional<OutputFile> new_baseline;
  if (!new_baseline_.empty()) {
    outputs.push_back(new_baseline_);
    check_distinct(outputs, inputs);  // it may replace the old baseline, which it includes
    new_baseline.emplace(new_baseline_);
  }
  if (!baseline_.empty()) inputs.push_back(baseline_);
  check_distinct(reports, inputs);

  std::vector<const Backend*> available;
  for (const auto& assignment : assignments) {
    if (assignment.backend->is_available()) available.push_back(assignment.backend.get());
  }
  for (const auto* backend : available) {
    check_distinct(files_out, files_of(*backend));
    if (new_baseline) check_distinct({new_baseline_}, files_of(*backend));
  }
  SessionSettings with_file = settings;
  if (new_baseline) with_file.baseline = baseline_to_update(new_baseline_, settings.baseline);
  const ReplayOf replay_of = [&](size_t backend, const Case& subject) {
    return replay_arguments(available[backend]->spec(), settings.cases, subject);
  };
  std::optional<ResumedFile> earlier;
  if (resume_) {
    const auto resumed = std::ranges::find_if(files_out, is_results_file);
    earlier.emplace(*resumed);
    files_out.erase(resumed);
  }
  auto files = std::make_unique<Writers>(files_out, ComparisonSettings{.is_verbose = detail_.is_verbose});
  const Summary& summary = files->summary();
  auto writers = std::make_unique<Sinks>();
  if (earlier) writers->add(earlier->make_writer());
  writers->add(std::move(files));
  std::optional<Choices> choices;
  Sinks sinks;
  // First, so that its line is erased before a writer has anything to say.
  if (!detail_.is_quiet) sinks.add(make_progress_console());
  if (keeps_best()) {
    choices = choices_for(available);
    if (!tuning_.empty()) writers->add(make_tuning_writer(*choices, tuning_));
    sinks.add(keep_best(*choices, std::move(writers)));
  } else {
    sinks.add(std::move(writers));
  }
  sinks.add(make_console({invocation.program, shows_failures ? replay_of : nullptr, detail_.is_quiet}, summary));
  if (add_sinks) add_sinks(sinks);
  sinks.add(make_verdict_console(summary, true));

  catch_interruptions();
  const auto result = run_session(assignments, with_file, sinks, earlier ? &*earlier : nullptr);
  if (new_baseline && result.end.errors.empty()) {
    new_baseline->write(baseline_text(result.baseline));
    new_baseline->commit(shortfall_of(result.end));
  }
  if (settings.rank.ends_together && !was_interrupted()) {
    std::cout.flush();
    wait_for_other_ranks();
  }
  return summary.judged(result.end).exit_status();
}

}  // namespace ksweep

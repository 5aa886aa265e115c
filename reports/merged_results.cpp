#include "reports/merged_results.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <iostream>
#include <map>
#include <set>
#include <span>

#include "base/usage_error.hpp"
#include "reports/compare/case_text.hpp"
#include "reports/output_file.hpp"
#include "results/findings.hpp"

namespace ksweep {
namespace {

// A shard that met more of a fault's variants names them after the same first one.
bool includes(const std::string& cause, const std::string& other) {
  return cause == other || cause.starts_with(other + ", ") || cause.starts_with(other + " (");
}

// By backend and root, the root that stands for it in the whole.
using RootNames = std::map<std::pair<std::string, std::string>, std::string>;

// Adds a shard's finding to the one that has the same cause or the same smallest case, or else appends it.
void join_finding(std::vector<Finding>& findings, RootNames& renamed, Finding finding, const SizeOptions& sizes) {
  const auto same = std::ranges::find_if(findings, [&](const Finding& other) {
    return other.function == finding.function && other.backend == finding.backend && other.status == finding.status &&
           other.is_known == finding.is_known && !finding.cause.empty() &&
           (other.cause == finding.cause || other.smallest == finding.smallest);
  });
  if (same == findings.end()) return findings.push_back(std::move(finding));

  const auto size_of = [&](const Finding& one) {
    return std::pair(scale_of(one.function, one.smallest, sizes).size, one.smallest.size());
  };
  // Each shard named the root from what it met.
  const std::string root = same->root;
  const std::string other_root = finding.root;
  if (size_of(finding) < size_of(*same)) std::swap(finding, *same);
  if (includes(finding.cause, same->cause)) {
    same->cause = finding.cause;
  } else if (constexpr std::string_view more = ", and in other cases like those";
             !includes(same->cause, finding.cause) && same->cause.find(more) == std::string::npos) {
    same->cause += more;
  }
  same->count += finding.count;
  same->skipped += finding.skipped;
  same->summary = summary_of(*same);
  same->severity = std::min(same->severity, finding.severity);
  add_indices(*same, finding.indices);
  same->root = root;
  if (!other_root.empty() && !root.empty()) renamed[{finding.backend, other_root}] = root;
}

// Passes on one file's cases under the backends' places in the whole, and gathers its findings under their labels.
class Renumbering : public Sink {
 public:
  Renumbering(const RunRecord& part, const RunRecord& whole, const std::vector<size_t>& places,
              std::vector<ShardSet>& shards, std::vector<Finding>& findings, Sink& sink)
      : part_(&part), whole_(&whole), places_(&places), shards_(&shards), findings_(&findings), sink_(&sink) {}

  void add_case(const CaseRecord& record) override {
    CaseRecord renumbered = record;
    renumbered.backend = (*places_)[record.backend];
    (*shards_)[renumbered.backend].note_case(record);
    sink_->add_case(renumbered);
  }

  void add_finding(const Finding& finding) override {
    Finding relabelled = finding;
    relabelled.backend = label_for(finding.backend);
    if (part_->shard.count > 1) return join_finding(*findings_, renamed_, std::move(relabelled), whole_->sizes);
    findings_->push_back(std::move(relabelled));
  }

  // Once the file has been read: its further findings of a root follow the one that was joined.
  void rename_roots() {
    for (auto& finding : *findings_) {
      if (const auto name = renamed_.find({finding.backend, finding.root}); name != renamed_.end())
        finding.root = name->second;
    }
  }

  size_t place_of(const std::string& label) const {
    return (*places_)[std::ranges::find(part_->backends, label, &BackendRecord::label) - part_->backends.begin()];
  }
  const std::string& label_for(const std::string& label) const { return whole_->backends[place_of(label)].label; }

 private:
  const RunRecord* part_;
  const RunRecord* whole_;
  const std::vector<size_t>* places_;
  std::vector<ShardSet>* shards_;
  std::vector<Finding>* findings_;
  Sink* sink_;
  RootNames renamed_;
};

// "Zen; Haswell", for shards that ran on different machines.
void add_name(std::string& names, const std::string& name) {
  if (("; " + names + "; ").find("; " + name + "; ") == std::string::npos) names += "; " + name;
}

std::vector<std::string> without_shard(std::vector<std::string> command) {
  const auto flag = std::ranges::find(command, "--shard");
  if (command.end() - flag >= 2) command.erase(flag, flag + 2);
  return command;
}

void merge_trait(std::vector<TraitRecord>& traits, TraitRecord trait) {
  const auto same = std::ranges::find_if(
      traits, [&](const TraitRecord& other) { return other.backend == trait.backend && other.trait == trait.trait; });
  if (same == traits.end()) return traits.push_back(std::move(trait));
  same->count += trait.count;
  for (auto& function : trait.functions) {
    if (std::ranges::count(same->functions, function) == 0) same->functions.push_back(std::move(function));
  }
}

}  // namespace

MergedResults::MergedResults(const std::vector<std::string>& paths, SameBackends same_backends) {
  if (paths.empty()) throw UsageError("name a results file, such as `run --out FILE.jsonl` writes");
  for (const auto& path : paths) {
    const ResultsFile& reader = readers_.emplace_back(path);
    std::error_code absent;
    if (const auto draft = OutputFile::draft_of(path); exists(draft, absent))
      std::cerr << fmt::format("ksweep: {} is older than the run in {}\n", path, draft.string());
    run_.sizes.insert(reader.run().sizes.begin(), reader.run().sizes.end());
    if (reader.run().unreplayed.time_share >= run_.unreplayed.time_share) run_.unreplayed = reader.run().unreplayed;
    auto& places = places_.emplace_back();
    for (size_t i = 0; i < reader.run().backends.size(); ++i)
      places.push_back(place_backend(reader.run(), i, reader.origins()[i], same_backends));
  }
  const RunRecord& first = readers_.front().run();
  run_.version = first.version;
  run_.seed = first.seed;
  run_.command = without_shard(first.command);
  run_.modes = first.modes;
  for (size_t i = 0; i < origins_.size(); ++i) {
    BackendRecord& backend = run_.backends[i];
    backend.seed = origins_[i].seed != run_.seed ? std::optional(origins_[i].seed) : std::nullopt;
    backend.command = origins_[i].command != run_.command ? std::optional(origins_[i].command) : std::nullopt;
  }
  make_labels_unique();
}

size_t MergedResults::place_backend(const RunRecord& part, size_t backend, const Origin& origin,
                                    SameBackends same_backends) {
  const BackendRecord& record = part.backends[backend];
  auto place = part.shard.count > 1                   ? place_of_shard(part, record, origin, same_backends)
               : same_backends == SameBackends::merge ? place_of_same(record, origin)
                                                      : std::nullopt;
  if (place) {
    BackendRecord& merged = run_.backends[*place];
    add_name(merged.device, record.device);
    add_name(merged.kernels, record.kernels);
    for (const auto& function : record.functions) {
      if (std::ranges::count(merged.functions, function) == 0) merged.functions.push_back(function);
    }
    if (merged.fallback.empty()) merged.fallback = record.fallback;
    if (part.shard.count == 1) merged.walk = 0;  // the indices of several runs are no walk's
  } else {
    place = origins_.size();
    run_.backends.push_back(record);
    origins_.push_back({origin.seed, origin.file, without_shard(origin.command)});
    shards_.emplace_back(part.shard.count);
    modes_.push_back(part.modes);
  }
  shards_[*place].add(part.shard.number, origin.file);
  return *place;
}

std::optional<size_t> MergedResults::place_of_same(const BackendRecord& backend, const Origin& origin) const {
  const auto identity = [](const BackendRecord& record) {
    return std::tie(record.label, record.spec, record.device, record.library, record.kernels, record.metrics,
                    record.files, record.input_revisions);
  };
  for (size_t i = 0; i < origins_.size(); ++i) {
    if (shards_[i].count() == 1 && identity(run_.backends[i]) == identity(backend) && origins_[i].seed == origin.seed)
      return i;
  }
  return std::nullopt;
}

// Several runs of one walk may be among the files. A shard goes to the one whose settings and command are most like its
// own, and among equals to the latest.
std::optional<size_t> MergedResults::place_of_shard(const RunRecord& part, const BackendRecord& backend,
                                                    const Origin& origin, SameBackends same_backends) const {
  const auto identity = [](const BackendRecord& record) {
    return std::tie(record.label, record.plugin, record.library, record.metrics, record.walk, record.files,
                    record.input_revisions);
  };
  std::optional<size_t> best;
  std::tuple<bool, bool, bool> best_likeness{};
  for (size_t i = 0; i < origins_.size(); ++i) {
    if (shards_[i].count() != part.shard.count || identity(run_.backends[i]) != identity(backend) ||
        origins_[i].seed != origin.seed || modes_[i] != part.modes) {
      continue;
    }
    const bool is_wanted = !shards_[i].has(part.shard.number);
    const bool has_same_spec = run_.backends[i].spec == backend.spec;
    if (!is_wanted && !(has_same_spec && same_backends == SameBackends::merge)) continue;
    const std::tuple likeness(has_same_spec, origins_[i].command == without_shard(origin.command), is_wanted);
    if (likeness < best_likeness) continue;
    best = i;
    best_likeness = likeness;
  }
  return best;
}

void MergedResults::check_shards(EndRecord& whole) const {
  const size_t errors_before = whole.errors.size();
  for (size_t i = 0; i < shards_.size(); ++i) shards_[i].conclude(run_.backends[i].label, whole);
  const auto is_apart = [&](const std::vector<size_t>& places) { return places != places_.front(); };
  if (whole.errors.size() > errors_before && std::ranges::any_of(places_, is_apart))
    whole.errors.emplace_back("shards are merged only if their suite, seed, flags, library and number of shards agree");
}

void MergedResults::make_labels_unique() {
  const auto stem = [](const Origin& origin) { return std::filesystem::path(origin.file).stem().string(); };
  const auto given = run_.backends;
  std::set<std::string> taken;
  for (size_t i = 0; i < given.size(); ++i) {
    std::string label = given[i].label;
    if (std::ranges::count(given, label, &BackendRecord::label) > 1) {
      const bool needs_folder = std::ranges::any_of(origins_, [&](const Origin& other) {
        return other.file != origins_[i].file && stem(other) == stem(origins_[i]);
      });
      label += "@" + (needs_folder ? origins_[i].file : stem(origins_[i]));
    }
    run_.backends[i].label = label;
    for (int number = 2; !taken.insert(run_.backends[i].label).second; ++number)
      run_.backends[i].label = fmt::format("{}-{}", label, number);
  }
}

void MergedResults::play(Sink& sink) {
  sink.begin(run_);
  EndRecord whole;
  std::vector<Finding> findings;
  for (size_t i = 0; i < readers_.size(); ++i) {
    Renumbering renumbering(readers_[i].run(), run_, places_[i], shards_, findings, sink);
    EndRecord part = readers_[i].read(renumbering);
    renumbering.rename_roots();
    for (const Shard& joined : std::span(readers_[i].shards()).subspan(1)) {
      for (const size_t place : places_[i]) shards_[place].add(joined.number, readers_[i].origins()[0].file);
    }
    for (const auto& idle : part.idle) shards_[renumbering.place_of(idle.backend)].note_idle(idle.function);
    for (const auto& idle : part.not_run) shards_[renumbering.place_of(idle.backend)].note_not_run(idle.function);
    whole.totals.add(part.totals);
    whole.resumed += part.resumed;
    whole.known_failures += part.known_failures;
    whole.undecided_failures += part.undecided_failures;
    for (auto& trait : part.traits) {
      trait.backend = renumbering.label_for(trait.backend);
      merge_trait(whole.traits, std::move(trait));
    }
    for (auto& surprise : part.surprises) {
      if (std::ranges::count(whole.surprises, surprise) == 0) whole.surprises.push_back(std::move(surprise));
    }
    for (auto& note : part.notes) {
      if (std::ranges::count(whole.notes, note) == 0) whole.notes.push_back(std::move(note));
    }
    std::ranges::move(part.errors, std::back_inserter(whole.errors));
  }
  check_shards(whole);
  for (const auto& finding : findings) sink.add_finding(finding);
  sink.end(whole);
}

}  // namespace ksweep

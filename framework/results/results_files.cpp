#include "results/results_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "space/usage_error.hpp"

namespace ksweep {
namespace {

// Passes on one file's records under the backends' places and labels in the whole.
class Renumbering : public Sink {
 public:
  Renumbering(const RunRecord& part, const RunRecord& whole, const std::vector<size_t>& places, Sink& sink)
      : part_(&part), whole_(&whole), places_(&places), sink_(&sink) {}

  void add_case(const CaseRecord& record) override {
    CaseRecord renumbered = record;
    renumbered.backend = (*places_)[record.backend];
    sink_->add_case(renumbered);
  }

  void add_finding(const Finding& finding) override {
    Finding relabelled = finding;
    relabelled.backend = label_for(finding.backend);
    sink_->add_finding(relabelled);
  }

  const std::string& label_for(const std::string& label) const {
    const auto backend = std::ranges::find(part_->backends, label, &BackendRecord::label) - part_->backends.begin();
    return whole_->backends[(*places_)[backend]].label;
  }

 private:
  const RunRecord* part_;
  const RunRecord* whole_;
  const std::vector<size_t>* places_;
  Sink* sink_;
};

void merge_trait(std::vector<TraitRecord>& traits, TraitRecord trait) {
  const auto twin = std::ranges::find_if(
      traits, [&](const TraitRecord& other) { return other.backend == trait.backend && other.trait == trait.trait; });
  if (twin == traits.end()) return traits.push_back(std::move(trait));
  twin->count += trait.count;
  for (auto& function : trait.functions) {
    if (std::ranges::count(twin->functions, function) == 0) twin->functions.push_back(std::move(function));
  }
}

}  // namespace

ResultsFiles::ResultsFiles(const std::vector<std::string>& paths, Twins twins) {
  if (paths.empty()) throw UsageError("name a results file, such as `run --out FILE.jsonl` writes");
  for (const auto& path : paths) {
    const ResultsReader& reader = readers_.emplace_back(path);
    auto& places = places_.emplace_back();
    for (size_t i = 0; i < reader.run().backends.size(); ++i)
      places.push_back(place_backend(reader.run().backends[i], reader.origins()[i], twins));
  }
  const RunRecord& first = readers_.front().run();
  run_.version = first.version;
  run_.seed = first.seed;
  run_.command = first.command;
  make_labels_unique();
}

size_t ResultsFiles::place_backend(const BackendRecord& backend, const Origin& origin, Twins twins) {
  const auto identity = [](const BackendRecord& record) {
    return std::tie(record.label, record.spec, record.device, record.library, record.kernels, record.metrics);
  };
  for (size_t i = 0; i < origins_.size() && twins == Twins::merge; ++i) {
    if (identity(run_.backends[i]) == identity(backend) && origins_[i].seed == origin.seed) return i;
  }
  run_.backends.push_back(backend);
  origins_.push_back(origin);
  return origins_.size() - 1;
}

void ResultsFiles::make_labels_unique() {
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

void ResultsFiles::play(Sink& sink) {
  sink.begin(run_);
  EndRecord whole;
  for (size_t i = 0; i < readers_.size(); ++i) {
    Renumbering renumbering(readers_[i].run(), run_, places_[i], sink);
    EndRecord part = readers_[i].read(renumbering);
    whole.totals.add(part.totals);
    whole.known_failures += part.known_failures;
    for (auto& trait : part.traits) {
      trait.backend = renumbering.label_for(trait.backend);
      merge_trait(whole.traits, std::move(trait));
    }
    std::ranges::move(part.surprises, std::back_inserter(whole.surprises));
    std::ranges::move(part.errors, std::back_inserter(whole.errors));
  }
  sink.end(whole);
}

}  // namespace ksweep

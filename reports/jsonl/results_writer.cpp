#include "reports/jsonl/results_writer.hpp"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

namespace ksweep {
namespace {

using Json = nlohmann::ordered_json;

Json number(double value) {
  if (std::isfinite(value)) return value;
  return std::isnan(value) ? "nan" : value > 0 ? "inf" : "-inf";
}

void put_if_any(Json& record, const char* key, const std::string& text) {
  if (!text.empty()) record[key] = text;
}

void put_key(Json& record, const char* name, uint64_t key) {
  if (key != 0) record[name] = fmt::format("{:016x}", key);
}

Json stored_map(const WrongMap& map) {
  const auto used = std::min(map.rows, WrongMap::most_cells);
  return {{"rows", map.rows},
          {"columns", map.columns},
          {"cells", std::vector(map.cells.begin(), map.cells.begin() + used)}};
}

void put_timing(Json& line, const Timing& timing) {
  line["seconds"] = number(timing.seconds);
  line["clock"] = timing.clock == Clock::measured ? "measured" : "modelled";
  if (timing.samples > 0 || timing.spread > 0) line["spread"] = number(timing.spread);
  if (timing.samples > 0) {
    line["samples"] = timing.samples;
    line["first_seconds"] = number(timing.first_seconds);
    line["timer"] = timing.on_device_clock ? "device" : "host";
    line["caches"] = timing.cold_caches ? "cold" : "warm";
  }
  if (timing.clock_share < 1) line["throttled_to"] = number(timing.clock_share);
  if (timing.operations > 0) {
    line["operations"] = number(timing.operations);
    line["gflops"] = number(timing.operations / timing.seconds / 1e9);
  }
  if (timing.bytes > 0) {
    line["bytes"] = number(timing.bytes);
    line["gbps"] = number(timing.bytes / timing.seconds / 1e9);
  }
}

class ResultsWriter : public Sink {
 public:
  explicit ResultsWriter(const std::filesystem::path& path) : own_file_(path), file_(&*own_file_) {}
  ResultsWriter(OutputFile& file, const FinishedPart& finished) : file_(&file), finished_(&finished) {}

  void begin(const RunRecord& run) override {
    backends_ = run.backends;
    if (finished_ != nullptr && finished_->bytes > 0) {
      totals_ = finished_->totals;
      file_->keep(finished_->bytes, finished_->is_whole);
      return file_->write("");
    }
    Json backends = Json::array();
    for (const auto& backend : run.backends) {
      auto& entry = backends.emplace_back(Json{{"label", backend.label},
                                               {"plugin", backend.plugin},
                                               {"spec", backend.spec},
                                               {"device", backend.device},
                                               {"library", backend.library}});
      put_if_any(entry, "kernels", backend.kernels);
      put_if_any(entry, "fallback", backend.fallback);
      if (!backend.metrics.empty()) entry["metrics"] = backend.metrics;
      put_key(entry, "walk", backend.walk);
      put_key(entry, "files", backend.files);
      if (!backend.loaded.empty()) entry["loaded"] = backend.loaded;
      if (!backend.input_revisions.empty()) entry["input_revisions"] = backend.input_revisions;
      if (backend.seed) entry["seed"] = *backend.seed;
      if (backend.command) entry["command"] = *backend.command;
      if (!backend.functions.empty()) entry["functions"] = backend.functions;
      if (!backend.defaults.empty()) entry["defaults"] = backend.defaults;
    }
    Json line{{"type", "run"},    {"format", results_format}, {"version", run.version},
              {"seed", run.seed}, {"command", run.command},   {"backends", backends}};
    if (run.shard.count > 1) line["shard"] = run.shard.text();
    if (!run.modes.empty()) line["modes"] = run.modes;
    if (!run.sizes.empty()) line["sizes"] = run.sizes;
    if (!run.unreplayed.counts.empty())
      line["unreplayed"] = {{"calls", run.unreplayed.counts}, {"time_share", run.unreplayed.time_share}};
    write(line);
    file_->checkpoint();
  }

  void add_case(const CaseRecord& record) override {
    if (record.is_resumed && finished_ != nullptr) return;
    const Outcome& outcome = record.outcome;
    totals_.add(outcome.status);
    Json line = Json::object();
    line.get_ref<Json::object_t&>().reserve(outcome.timing ? 24 : 12);
    line["type"] = "case";
    line["backend"] = backends_[record.backend].label;
    line["index"] = record.index;
    line["function"] = record.function;
    line["case"] = record.text();
    line["status"] = name_of(outcome.status);
    if (outcome.symptom != Symptom::none) line["symptom"] = name_of(outcome.symptom);
    put_if_any(line, "reason", outcome.reason);
    put_if_any(line, "printed", outcome.printed);
    put_if_any(line, "backtrace", outcome.backtrace);
    if (!outcome.other_callers.empty()) line["company"] = outcome.other_callers;
    put_if_any(line, "composed", outcome.composed);
    if (!outcome.loaded.empty()) line["loaded"] = outcome.loaded;
    put_if_any(line, "trait", outcome.trait);
    put_if_any(line, "operand", outcome.operand);
    put_key(line, "problem", outcome.problem);
    if (outcome.digest) line["digest"] = fmt::format("{:016x}", *outcome.digest);
    if (outcome.error) line["error"] = number(*outcome.error);
    if (outcome.map) line["map"] = stored_map(*outcome.map);
    for (const double entry : outcome.sketch) line["sketch"].push_back(number(entry));
    if (outcome.timing) put_timing(line, *outcome.timing);
    for (size_t i = 0; i < outcome.metrics.size(); ++i) {
      if (!std::isnan(outcome.metrics[i]))
        line["metrics"][backends_[record.backend].metrics[i]] = number(outcome.metrics[i]);
    }
    write(line);
  }

  void add_finding(const Finding& finding) override {
    Json line{{"type", "finding"},
              {"backend", finding.backend},
              {"function", finding.function},
              {"status", name_of(finding.status)},
              {"severity", name_of(finding.severity)},
              {"summary", finding.summary},
              {"cause", finding.cause},
              {"count", finding.count},
              {"skipped", finding.skipped},
              {"case", finding.smallest},
              {"reason", finding.reason},
              {"replay", finding.replay},
              {"known", finding.is_known}};
    put_if_any(line, "root", finding.root);
    for (const auto& rule : finding.rules) {
      auto& stored = line["rules"].emplace_back(Json{{"when", rule.when}});
      if (rule.share > 0) stored["share"] = rule.share;
    }
    put_if_any(line, "printed", finding.printed);
    put_if_any(line, "backtrace", finding.backtrace);
    put_if_any(line, "composed", finding.composed);
    if (finding.map) line["map"] = stored_map(*finding.map);
    if (!finding.indices.empty()) line["indices"] = finding.indices;
    write(line);
  }

  void tick(const Progress& /*progress*/) override { file_->checkpoint(); }

  void end(const EndRecord& end) override {
    Json line{{"type", "end"}};
    for (size_t i = 0; i < status_names.size(); ++i) {
      line["totals"][std::string(status_names.at(i))] = totals_[static_cast<Status>(i)];
    }
    for (const auto& trait : end.traits) {
      line["traits"].push_back({{"backend", trait.backend},
                                {"trait", trait.trait},
                                {"functions", trait.functions},
                                {"count", trait.count},
                                {"replay", trait.replay}});
    }
    if (end.known_failures > 0) line["known_failures"] = end.known_failures;
    if (end.undecided_failures > 0) line["undecided_failures"] = end.undecided_failures;
    if (!end.surprises.empty()) line["surprises"] = end.surprises;
    if (end.resumed > 0) line["resumed"] = end.resumed;
    if (!end.notes.empty()) line["notes"] = end.notes;
    for (const auto& idle : end.idle) line["idle"].push_back({{"backend", idle.backend}, {"function", idle.function}});
    for (const auto& idle : end.not_run)
      line["not_run"].push_back({{"backend", idle.backend}, {"function", idle.function}});
    if (!end.errors.empty()) line["errors"] = end.errors;
    write(line);
    file_->commit(shortfall_of(end));
  }

 private:
  void write(const Json& line) { file_->write(line.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n'); }

  std::optional<OutputFile> own_file_;
  OutputFile* file_;
  const FinishedPart* finished_ = nullptr;
  Totals totals_;
  std::vector<BackendRecord> backends_;
};

}  // namespace

std::unique_ptr<Sink> make_results_writer(const std::filesystem::path& path) {
  return std::make_unique<ResultsWriter>(path);
}

std::unique_ptr<Sink> make_results_appender(OutputFile& file, const FinishedPart& finished) {
  return std::make_unique<ResultsWriter>(file, finished);
}

}  // namespace ksweep

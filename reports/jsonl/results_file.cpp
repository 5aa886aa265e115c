#include "reports/jsonl/results_file.hpp"

#include <algorithm>
#include <filesystem>

#include "reports/jsonl/record_parsing.hpp"

namespace ksweep {
namespace {

using json::Field;

// An older file has only the words of the cause to go by.
Severity severity_from(const Field& line) {
  const auto* const named = std::ranges::find(severity_names, line.text_or_empty("severity"));
  if (named != severity_names.end()) return static_cast<Severity>(named - severity_names.begin());
  const auto cause = line.text_or_empty("cause");
  for (const auto& [start, severity] : {std::pair("stray write", Severity::stray_write),
                                        {"crash on a write", Severity::stray_write},
                                        {"crash on a read", Severity::stray_read},
                                        {"refusal", Severity::refusal},
                                        {"trait", Severity::trait}}) {
    if (cause.starts_with(start)) return severity;
  }
  const Status status = status_from(line["status"]);
  if (status != Status::fail) return status == Status::timeout ? Severity::hang : Severity::crash;
  return cause.find("data is extreme") != std::string::npos ? Severity::extreme_data : Severity::wrong_answer;
}

Finding finding_from(const Field& line, const RunRecord& run) {
  const auto map = line.find("map");
  const auto known = line.find("known");
  std::vector<StatedRule> rules;
  for (const auto& rule : line.items_or_none("rules"))
    rules.push_back({rule.texts_or_none("when"), rule.find("share") ? rule["share"].number() : 0});
  std::vector<uint64_t> indices;
  std::ranges::transform(line.items_or_none("indices"), std::back_inserter(indices), &Field::count);
  return {.backend = run.backends[backend_of(line, run)].label,
          .function = std::string(line["function"].text()),
          .status = status_from(line["status"]),
          .cause = line.text_or_empty("cause"),
          .summary = std::string(line["summary"].text()),
          .count = line["count"].count(),
          .skipped = line.count_or_zero("skipped"),
          .smallest = line.text_or_empty("case"),
          .reason = line.text_or_empty("reason"),
          .printed = line.text_or_empty("printed"),
          .map = map ? std::optional(map_from(*map)) : std::nullopt,
          .replay = line.texts_or_none("replay"),
          .is_known = known && known->truth(),
          .backtrace = line.text_or_empty("backtrace"),
          .composed = line.text_or_empty("composed"),
          .severity = severity_from(line),
          .root = line.text_or_empty("root"),
          .rules = std::move(rules),
          .indices = std::move(indices)};
}

// The records after the first. Shards that were joined with `cat` are read as one run.
class LaterLines {
 public:
  LaterLines(const std::string& path, const RunRecord& run, std::vector<Shard>& shards, Sink& sink)
      : path_(&path), run_(&run), shards_(&shards), sink_(&sink) {}

  EndRecord read(json::Lines& lines) {
    constexpr size_t most_bad_lines = 5;
    size_t bad_lines = 0;
    for (bool has_more = true; has_more && bad_lines < most_bad_lines;) {
      std::optional<CaseRecord> record;
      try {
        const auto line = lines.next();
        has_more = line.has_value();
        if (line) take(lines.parse(*line), record);
      } catch (const UsageError& error) {
        ++bad_lines;
        end_.errors.push_back(
            fmt::format("{}:{}: {}", *path_, lines.number(),
                        lines.is_cut() && open_runs_ > 0 ? "the last line is cut short" : error.what()));
      }
      if (record) sink_->add_case(*record);  // outside the try: a report that cannot be written is not a bad line
    }
    if (bad_lines == most_bad_lines) {
      complain("too many lines are bad; the rest was not read");
    } else if (open_runs_ > 0) {
      complain(fmt::format("{} is incomplete: it has no `end` record", subject()));
    } else {
      check_totals();
    }
    return std::move(end_);
  }

 private:
  std::string subject() const {
    const Shard& shard = run_->shard;
    if (shard.count == 1) return "the run";
    return shards_->size() > 1 ? "a shard" : fmt::format("shard {} of {}", shard.number, shard.count);
  }

  void complain(std::string_view what) { end_.errors.push_back(fmt::format("{}: {}", *path_, what)); }

  void take(const Field& line, std::optional<CaseRecord>& record) {
    const auto type = line["type"].text();
    if (type == "case") {
      record.emplace(case_from(line, *run_, outcome_));
      end_.totals.add(outcome_.status);
    } else if (type == "finding") {
      sink_->add_finding(finding_from(line, *run_));
    } else if (type == "end") {
      take_end(line);
    } else if (type == "run") {
      take_further_run(run_from(line));
    } else {
      unknown_type_ = type;  // perhaps a later version's
    }
  }

  void take_further_run(const RunRecord& further) {
    ++open_runs_;
    const auto is_same = [&](const BackendRecord& left, const BackendRecord& right) {
      return left.label == right.label && left.library == right.library &&
             left.input_revisions == right.input_revisions &&
             (run_->shard.count > 1 ? left.walk == right.walk && left.files == right.files
                                    : left.device == right.device);
    };
    if (further.seed != run_->seed || further.shard.count != run_->shard.count ||
        !std::ranges::equal(further.backends, run_->backends, is_same))
      throw UsageError("another run begins here; keep each run in a file of its own, and name them all");
    shards_->push_back(further.shard);
  }

  void take_end(const Field& line) {
    line["totals"].each_member([&](const Field& total) {
      if (const auto status = status_named(total.name)) stated_.add(*status, total.count());
    });
    for (const auto& trait : line.items_or_none("traits")) {
      end_.traits.push_back({run_->backends[backend_of(trait, *run_)].label, std::string(trait["trait"].text()),
                             trait.texts_or_none("functions"), trait.count_or_zero("count"),
                             trait.texts_or_none("replay")});
    }
    // One file's known failures must not excuse another's.
    end_.known_failures = std::min(end_.known_failures + line.count_or_zero("known_failures"), end_.totals.failures());
    end_.undecided_failures = std::min(end_.undecided_failures + line.count_or_zero("undecided_failures"),
                                       end_.totals.failures() - end_.known_failures);
    std::ranges::move(line.texts_or_none("surprises"), std::back_inserter(end_.surprises));
    end_.resumed += line.count_or_zero("resumed");
    std::ranges::move(line.texts_or_none("notes"), std::back_inserter(end_.notes));
    for (const auto& error : line.texts_or_none("errors"))
      complain(run_->shard.count > 1 ? fmt::format("{} is incomplete: {}", subject(), error) : error);
    for (const auto& [key, functions] : {std::pair("idle", &end_.idle), std::pair("not_run", &end_.not_run)}) {
      for (const auto& idle : line.items_or_none(key))
        functions->push_back({run_->backends[backend_of(idle, *run_)].label, std::string(idle["function"].text())});
    }
    --open_runs_;
  }

  void check_totals() {
    for (size_t i = 0; i < status_names.size(); ++i) {
      const auto status = static_cast<Status>(i);
      if (stated_[status] == end_.totals[status]) continue;
      complain(fmt::format("the results are incomplete or were edited: `end` counts {} as {}, but the file holds {}",
                           counted(stated_[status], "case"), name_of(status), with_commas(end_.totals[status])));
      if (!unknown_type_.empty())
        end_.errors.back() += fmt::format(", and a line of the unknown type '{}'", unknown_type_);
      return;
    }
  }

  const std::string* path_;
  const RunRecord* run_;
  std::vector<Shard>* shards_;
  Sink* sink_;
  Outcome outcome_;
  EndRecord end_;
  Totals stated_;
  std::string unknown_type_;
  int open_runs_ = 1;
};

// The first line need not list the metrics, but writers must know them before the first case.
void discover_metrics(json::Lines& lines, RunRecord& run) {
  try {
    while (const auto text = lines.next()) {
      if (text->find("\"metrics\"") == std::string_view::npos) continue;
      const Field line = lines.parse(*text);
      const auto metrics = line.find("metrics");
      if (!metrics) continue;
      auto& names = run.backends[backend_of(line, run)].metrics;
      metrics->each_member([&](const Field& metric) {
        if (std::ranges::count(names, metric.name) == 0) names.emplace_back(metric.name);
      });
    }
  } catch (const UsageError&) {
    return;  // the second reading reports it
  }
}

}  // namespace

ResultsFile::ResultsFile(std::string path)
    : path_(std::move(path)),
      lines_(std::make_unique<json::Lines>(path_)),
      run_(read_first_line(*lines_, path_)),
      shards_{run_.shard} {
  for (const auto& backend : run_.backends)
    origins_.push_back({backend.seed.value_or(run_.seed), path_, backend.command.value_or(run_.command)});
  if (path_ == "-" || !std::filesystem::is_regular_file(path_)) return;
  if (std::ranges::all_of(run_.backends, [](const BackendRecord& backend) { return backend.metrics.empty(); }))
    discover_metrics(*lines_, run_);
  lines_.reset();
}

ResultsFile::~ResultsFile() = default;

EndRecord ResultsFile::read(Sink& sink) {
  auto lines = std::move(lines_);
  if (!lines) {
    lines = std::make_unique<json::Lines>(path_);
    lines->next();
  }
  return LaterLines(path_, run_, shards_, sink).read(*lines);
}

}  // namespace ksweep

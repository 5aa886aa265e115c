#include "results/results_reader.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "results/json_lines.hpp"

namespace ksweep {
namespace {

using json::Field;

LibraryKeys libraries_from(const Field& field) {
  LibraryKeys keys;
  field.each_member([&](const Field& library) { keys.emplace(library.name, library.text()); });
  return keys;
}

RunRecord run_from(const Field& line) {
  const uint64_t format = line["format"].count();
  if (format != results_format) {
    throw UsageError(fmt::format("the file has format {}, and this ksweep ({}) reads format {}; use a newer ksweep",
                                 format, KSWEEP_VERSION, results_format));
  }
  RunRecord run{line.text_or_empty("version"), line["seed"].count()};
  if (const auto command = line.find("command"))
    run.command = command->value.is_string() ? shell_words(command->text()) : command->texts();
  for (const auto& entry : line["backends"].items()) {
    const std::string label(entry["label"].text());
    if (std::ranges::count(run.backends, label, &BackendRecord::label) > 0)
      throw UsageError(fmt::format("two backends have the label '{}'", label));
    run.backends.push_back(
        {label, entry.text_or_empty("plugin"), entry.text_or_empty("spec"), entry.text_or_empty("device"),
         entry.text_or_empty("library"), entry.text_or_empty("kernels"), entry.texts_or_none("metrics"),
         entry.hexadecimal_or_zero("walk"), entry.hexadecimal_or_zero("files"), entry.text_or_empty("fallback")});
    if (const auto loaded = entry.find("loaded")) run.backends.back().loaded = libraries_from(*loaded);
  }
  if (const auto shard = line.find("shard")) run.shard = Shard::parse(shard->text());
  run.modes = line.texts_or_none("modes");
  return run;
}

size_t backend_of(const Field& line, const RunRecord& run) {
  const Field label = line["backend"];
  const auto found = std::ranges::find(run.backends, label.text(), &BackendRecord::label);
  if (found == run.backends.end()) label.refuse("a label that the first line lists");
  return found - run.backends.begin();
}

Status status_from(const Field& field) {
  if (const auto status = status_named(field.text())) return *status;
  field.refuse(fmt::format("one of {}", fmt::join(status_names, ", ")));
}

WrongMap map_from(const Field& field) {
  WrongMap map{static_cast<int64_t>(field["rows"].count()), static_cast<int64_t>(field["columns"].count())};
  const auto cells = field["cells"].items();
  if (cells.size() > map.cells.size() || map.rows < 0 || map.columns < 0) field.refuse("a grid of at most 32 rows");
  std::ranges::transform(cells, map.cells.begin(), [](const Field& row) { return static_cast<uint32_t>(row.count()); });
  return map;
}

Timing timing_from(const Field& line) {
  const Field clock = line["clock"];
  if (clock.text() != "measured" && clock.text() != "modelled") clock.refuse("measured or modelled");
  Timing timing{.clock = clock.text() == "measured" ? Clock::measured : Clock::modelled};
  line.each_member([&](const Field& field) {
    if (field.name == "seconds") timing.seconds = field.number();
    if (field.name == "spread") timing.spread = field.number();
    if (field.name == "first_seconds") timing.first_seconds = field.number();
    if (field.name == "samples") timing.samples = static_cast<uint32_t>(field.count());
    if (field.name == "timer") timing.on_device_clock = field.text() == "device";
    if (field.name == "caches") timing.cold_caches = field.text() == "cold";
    if (field.name == "operations") timing.operations = field.number();
    if (field.name == "bytes") timing.bytes = field.number();
    if (field.name == "spread" && !(timing.spread >= 0 && std::isfinite(timing.spread))) field.refuse("0 or more");
  });
  return timing;
}

std::vector<double> metrics_from(const Field& field, const std::vector<std::string>& names) {
  std::vector<double> metrics(names.size(), std::nan(""));
  auto place = names.begin();
  field.each_member([&](const Field& metric) {
    place = std::find(place, names.end(), metric.name);  // they usually come in order
    if (place == names.end()) place = std::ranges::find(names, metric.name);
    if (place == names.end()) throw UsageError(fmt::format("the first line lists no metric '{}'", metric.name));
    metrics[place - names.begin()] = metric.number();
  });
  return metrics;
}

Outcome outcome_from(const Field& line, const BackendRecord& backend) {
  Outcome outcome{status_from(line["status"])};
  line.each_member([&](const Field& field) {
    if (field.name == "symptom") outcome.symptom = symptom_named(field.text()).value_or(Symptom::none);
    if (field.name == "reason") outcome.reason = field.text();
    if (field.name == "printed") outcome.printed = field.text();
    if (field.name == "backtrace") outcome.backtrace = field.text();
    if (field.name == "company") outcome.other_callers = field.texts();
    if (field.name == "composed") outcome.composed = field.text();
    if (field.name == "loaded") outcome.loaded = libraries_from(field);
    if (field.name == "trait") outcome.trait = field.text();
    if (field.name == "operand") outcome.operand = field.text();
    if (field.name == "problem") outcome.problem = field.hexadecimal();
    if (field.name == "digest") outcome.digest = field.hexadecimal();
    if (field.name == "error") outcome.error = field.number();
    if (field.name == "map") outcome.map = map_from(field);
    if (field.name == "seconds") outcome.timing = timing_from(line);
    if (field.name == "metrics") outcome.metrics = metrics_from(field, backend.metrics);
    if (field.name == "sketch")
      std::ranges::transform(field.items(), std::back_inserter(outcome.sketch), &Field::number);
  });
  return outcome;
}

// The record refers to `outcome` and to the line.
CaseRecord case_from(const Field& line, const RunRecord& run, Outcome& outcome) {
  const size_t backend = backend_of(line, run);
  const auto text = line["case"].text();
  if (text.find_first_of("'\"") != std::string_view::npos) shell_words(text);  // throws at an open quote
  outcome = outcome_from(line, run.backends[backend]);
  return {backend, line["index"].count(), line["function"].text(), outcome, nullptr, text};
}

Finding finding_from(const Field& line, const RunRecord& run) {
  const auto map = line.find("map");
  const auto known = line.find("known");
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
          .backtrace = line.text_or_empty("backtrace")};
}

// The records after the first. Shards that were joined with `cat` are read as one run.
class Body {
 public:
  Body(const std::string& path, const RunRecord& run, std::vector<Shard>& shards, Sink& sink)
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
    std::ranges::move(line.texts_or_none("surprises"), std::back_inserter(end_.surprises));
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

ResultsReader::ResultsReader(std::string path) : path_(std::move(path)), lines_(std::make_unique<json::Lines>(path_)) {
  try {
    const auto text = lines_->next();
    if (!text) throw UsageError("the file is empty");
    if (!trim(*text).starts_with('{') && text->find('\0') == std::string_view::npos)
      throw UsageError("this is not a results file, such as `run --out FILE.jsonl` writes");
    const Field line = lines_->parse(*text);
    if (line.text_or_empty("type") != "run") throw UsageError("a results file begins with a `run` record");
    run_ = run_from(line);
    shards_ = {run_.shard};
    for (const auto& entry : line["backends"].items()) {
      const auto seed = entry.find("seed");
      const auto command = entry.find("command");
      origins_.push_back({seed ? seed->count() : run_.seed, path_, command ? command->texts() : run_.command});
    }
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{}:{}", path_, std::max<size_t>(1, lines_->number())), error.what());
  }
  if (path_ == "-" || !std::filesystem::is_regular_file(path_)) return;
  if (std::ranges::all_of(run_.backends, [](const BackendRecord& backend) { return backend.metrics.empty(); }))
    discover_metrics(*lines_, run_);
  lines_.reset();
}

ResultsReader::~ResultsReader() = default;

std::unique_ptr<json::Lines> ResultsReader::after_first_line() {
  if (lines_) return std::move(lines_);
  auto lines = std::make_unique<json::Lines>(path_);
  lines->next();
  return lines;
}

EndRecord ResultsReader::read(Sink& sink) { return Body(path_, run_, shards_, sink).read(*after_first_line()); }

FinishedPart ResultsReader::read_finished(const TakeCase& take) {
  const auto lines = after_first_line();
  FinishedPart part{lines->is_cut() ? 0 : lines->bytes_read()};
  Outcome outcome;
  bool is_past_cases = false;
  try {
    for (auto text = lines->next(); text && !lines->is_cut(); text = lines->next()) {
      const Field line = lines->parse(*text);
      const auto type = line["type"].text();
      if (type == "run" || (type == "case" && is_past_cases))
        throw UsageError("several files were joined here, which `ksweep report --out FILE.jsonl` must merge first");
      is_past_cases = type != "case";
      part.is_whole = type == "end" && line.texts_or_none("errors").empty();
      if (is_past_cases) continue;
      take(case_from(line, run_, outcome));
      part.totals.add(outcome.status);
      part.bytes = lines->bytes_read();
    }
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("line {}", lines->number()), error.what());
  }
  return part;
}

void ResultsReader::replay(const FinishedPart& part, const TakeCase& take) {
  const auto lines = after_first_line();
  Outcome outcome;
  while (lines->bytes_read() < part.bytes) {
    const auto text = lines->next();
    if (!text) throw UsageError(path_, "the file became shorter while it was read");
    take(case_from(lines->parse(*text), run_, outcome));
  }
}

}  // namespace ksweep

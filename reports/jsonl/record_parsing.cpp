#include "reports/jsonl/record_parsing.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace ksweep {

using json::Field;

namespace {

LibraryKeys libraries_from(const Field& field) {
  LibraryKeys keys;
  field.each_member([&](const Field& library) { keys.emplace(library.name, library.text()); });
  return keys;
}

CountsByName counts_in(const Field& object, std::string_view key) {
  CountsByName counts;
  if (const auto field = object.find(key))
    field->each_member([&](const Field& member) { counts.emplace(member.name, member.count()); });
  return counts;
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
    if (field.name == "throttled_to") {
      timing.clock_share = field.number();
      if (!(timing.clock_share > 0 && timing.clock_share <= 1)) field.refuse("more than 0, and at most 1");
    }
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

}  // namespace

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
    BackendRecord& backend = run.backends.back();
    backend.input_revisions = counts_in(entry, "input_revisions");
    if (const auto loaded = entry.find("loaded")) backend.loaded = libraries_from(*loaded);
    if (const auto seed = entry.find("seed")) backend.seed = seed->count();
    if (const auto command = entry.find("command")) backend.command = command->texts();
    backend.functions = entry.texts_or_none("functions");
    if (const auto defaults = entry.find("defaults"))
      defaults->each_member([&](const Field& option) { backend.defaults.emplace(option.name, option.text()); });
  }
  if (const auto shard = line.find("shard")) run.shard = Shard::parse(shard->text());
  run.modes = line.texts_or_none("modes");
  if (const auto sizes = line.find("sizes"))
    sizes->each_member([&](const Field& own) { run.sizes.emplace(own.name, counts_in(*sizes, own.name)); });
  if (const auto left = line.find("unreplayed"))
    run.unreplayed = {counts_in(*left, "calls"), (*left)["time_share"].number()};
  return run;
}

RunRecord read_first_line(json::Lines& lines, const std::string& path) {
  try {
    const auto text = lines.next();
    if (!text) throw UsageError("the file is empty");
    if (!trim(*text).starts_with('{') && text->find('\0') == std::string_view::npos)
      throw UsageError("this is not a results file, such as `run --out FILE.jsonl` writes");
    const Field line = lines.parse(*text);
    if (line.text_or_empty("type") != "run") throw UsageError("a results file begins with a `run` record");
    return run_from(line);
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{}:{}", path, std::max<size_t>(1, lines.number())), error.what());
  }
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

CaseRecord case_from(const Field& line, const RunRecord& run, Outcome& outcome) {
  const size_t backend = backend_of(line, run);
  const auto text = line["case"].text();
  if (text.find_first_of("'\"") != std::string_view::npos) shell_words(text);  // throws at an open quote
  outcome = outcome_from(line, run.backends[backend]);
  return {backend, line["index"].count(), line["function"].text(), outcome, nullptr, text};
}

}  // namespace ksweep

#include "reports/jsonl/finished_cases.hpp"

#include "reports/jsonl/record_parsing.hpp"

namespace ksweep {

FinishedCases::FinishedCases(std::string path) : path_(std::move(path)) {
  json::Lines lines(path_);
  run_ = read_first_line(lines, path_);
}

FinishedPart FinishedCases::read_finished(const TakeCase& take) const {
  for (const auto& backend : run_.backends) {
    if (backend.input_revisions != current_input_revisions())
      throw UsageError("it was written by a version of ksweep that gives some functions other inputs");
  }
  json::Lines lines(path_);
  lines.next();
  FinishedPart part{lines.is_cut() ? 0 : lines.bytes_read()};
  Outcome outcome;
  bool is_past_cases = false;
  try {
    for (auto text = lines.next(); text && !lines.is_cut(); text = lines.next()) {
      const json::Field line = lines.parse(*text);
      const auto type = line["type"].text();
      if (type == "run" || (type == "case" && is_past_cases))
        throw UsageError("several files were joined here, which `ksweep report --out FILE.jsonl` must merge first");
      is_past_cases = type != "case";
      part.is_whole = type == "end" && line.texts_or_none("errors").empty();
      if (is_past_cases) continue;
      take(case_from(line, run_, outcome));
      part.totals.add(outcome.status);
      part.bytes = lines.bytes_read();
    }
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("line {}", lines.number()), error.what());
  }
  return part;
}

void FinishedCases::replay(const FinishedPart& part, const TakeCase& take) const {
  json::Lines lines(path_);
  lines.next();
  Outcome outcome;
  while (lines.bytes_read() < part.bytes) {
    const auto text = lines.next();
    if (!text) throw UsageError(path_, "the file became shorter while it was read");
    take(case_from(lines.parse(*text), run_, outcome));
  }
}

}  // namespace ksweep

// Turns the lines of a results file into records. Everything here throws UsageError.
#pragma once

#include "reports/jsonl/json_lines.hpp"
#include "results/records.hpp"

namespace ksweep {

RunRecord run_from(const json::Field& line);
// Its error names the place.
RunRecord read_first_line(json::Lines& lines, const std::string& path);
// The record refers to `outcome` and to the line.
CaseRecord case_from(const json::Field& line, const RunRecord& run, Outcome& outcome);
// The place in the run of the backend that the line names.
size_t backend_of(const json::Field& line, const RunRecord& run);
Status status_from(const json::Field& field);
WrongMap map_from(const json::Field& field);

}  // namespace ksweep

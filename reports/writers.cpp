#include "reports/writers.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "base/usage_error.hpp"
#include "reports/compare/case_text.hpp"
#include "reports/csv_report.hpp"
#include "reports/html/html_report.hpp"
#include "reports/jsonl/results_writer.hpp"
#include "reports/junit_report.hpp"
#include "reports/markdown_report.hpp"

namespace ksweep {
namespace {

using Path = std::filesystem::path;

const Registered<OutputFormat> html_entry(10, {".html", make_html_report});
const Registered<OutputFormat> junit_entry(11, {".xml", make_junit_report});
const Registered<OutputFormat> csv_entry(12, {".csv", make_csv_report});
const Registered<OutputFormat> markdown_entry(13, {".md", make_markdown_report});
const Registered<OutputFormat> results_entry(14, {".jsonl", nullptr, [](const Path& path, const Summary& /*summary*/) {
                                                    return make_results_writer(path);
                                                  }});

bool is_same_file(const std::filesystem::path& left, const std::filesystem::path& right) {
  std::error_code absent;
  return equivalent(left, right, absent) ||
         weakly_canonical(absolute(left), absent) == weakly_canonical(absolute(right), absent);
}

}  // namespace

void check_distinct(const std::vector<std::string>& outputs, const std::vector<std::string>& inputs) {
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (outputs[i].empty()) throw UsageError("an output file has no name");
    for (const auto& input : inputs) {
      for (const Path& written : {Path(outputs[i]), OutputFile::draft_of(outputs[i])}) {
        if (is_same_file(written, input == "-" ? "/dev/stdin" : input))
          throw UsageError(fmt::format("{} is an input, and would be overwritten", written.string()));
      }
    }
    for (size_t j = 0; j < i; ++j) {
      if (is_same_file(outputs[i], outputs[j]))
        throw UsageError(fmt::format("{} is named as an output twice", outputs[i]));
    }
  }
}

Writers::Writers(const std::vector<std::string>& outputs, const ComparisonSettings& settings) : comparison_(settings) {
  for (const auto& output : outputs) add_output(output);
  if (reports_.empty()) return;
  comparison_.observe([this](const JoinedProblem& problem) {
    for (const auto& report : reports_) report->add_problem(problem);
  });
}

void Writers::add_output(const Path& path) {
  const auto extension = lower_case(path.extension().string());
  const auto& formats = Registered<OutputFormat>::all();
  const auto format = std::ranges::find(formats, extension, &OutputFormat::extension);
  if (format == formats.end()) {
    std::vector<std::string> known;
    for (const auto& other : formats) known.emplace_back(other.extension);
    throw UsageError("--out " + path.string(), unknown_name("format", extension, known));
  }
  if (format->make_report != nullptr) reports_.push_back(format->make_report(path, summary()));
  if (format->make_stream != nullptr) streams_.add(format->make_stream(path, summary()));
}

void Writers::begin(const RunRecord& run) {
  RunRecord described = run;
  described.sizes.merge(sizes_of_added_functions());
  streams_.begin(described);
  comparison_.begin(described);
}

void Writers::add_case(const CaseRecord& record) {
  streams_.add_case(record);
  comparison_.add_case(record);
}

void Writers::add_finding(const Finding& finding) {
  streams_.add_finding(finding);
  comparison_.add_finding(finding);
}

void Writers::tick(const Progress& progress) { streams_.tick(progress); }

void Writers::end(const EndRecord& end) {
  streams_.end(end);
  comparison_.end(end);
  const bool has_compared = !summary().settings.is_required || summary().obstacles.empty();
  for (const auto& report : reports_) report->finish(has_compared ? shortfall_of(end) : Shortfall::nothing_compared);
}

}  // namespace ksweep

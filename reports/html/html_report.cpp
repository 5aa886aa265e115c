// The summary that the page shows. page/report.d.ts describes it.
#include "reports/html/html_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "reports/console.hpp"
#include "reports/html/page.hpp"
#include "reports/html/page_cases.hpp"
#include "reports/run_verdict.hpp"
#include "reports/wording.hpp"

namespace ksweep {
namespace {

std::string html_text(std::string_view text) {
  return boost::replace_all_copy(boost::replace_all_copy(printable(text), "&", "&amp;"), "<", "&lt;");
}

PageJson phrase_json(const Phrase& phrase) {
  constexpr std::array tones{"plain", "good", "bad", "caution", "faint", "strong"};
  return {{"text", phrase.text}, {"tone", tones.at(static_cast<size_t>(phrase.tone))}};
}

PageJson totals_json(const Totals& totals) {
  PageJson json = PageJson::object();
  for (size_t i = 0; i < status_names.size(); ++i) {
    if (const uint64_t count = totals[static_cast<Status>(i)]) json[std::string(status_names.at(i))] = count;
  }
  return json;
}

PageJson finding_json(const FindingEntry& entry) {
  const Finding& main = entry.main();
  PageJson json{{"headline", entry.headline()},
                {"severity", name_of(entry.severity)},
                {"known", entry.is_known()},
                {"count", entry.count},
                {"skipped", entry.skipped},
                {"also", entry.also_text()},
                {"reason", main.reason},
                {"printed", traces_of(main.backtrace, main.printed)},
                {"replay", main.replay.empty() ? "" : replay_line(main.replay)},
                {"map", main.map ? map_json(*main.map) : PageJson()}};
  for (const Finding* part : entry.findings) {
    json["parts"].push_back({{"backend", part->backend},
                             {"function", part->function},
                             {"cause", part->cause.empty() ? part->summary : part->cause},
                             {"count", part->count},
                             {"replay", part->replay.empty() ? "" : replay_line(part->replay)}});
  }
  return json;
}

PageJson tally_json(const FunctionSummary& function, size_t backend) {
  const BackendTally& tally = function.backends[backend];
  PageJson json{{"totals", totals_json(tally.totals)}};
  if (tally.composed > 0) json["composed"] = tally.composed;
  if (tally.problems_wrong > 0) json["wrong"] = tally.problems_wrong;
  if (tally.worst_error) json["error"] = six_digits(*tally.worst_error);
  if (const Phrase speed = speed_of(function, backend); !speed.text.empty()) json["speed"] = phrase_json(speed);
  if (tally.speed.count() == 0) return json;
  json["paces"] = {{"ranked", tally.speed.count()},
                   {"faster", tally.speed.count(Pace::faster)},
                   {"slower", tally.speed.count(Pace::slower)},
                   {"overLimit", tally.speed.cases_over_limit()},
                   {"worst", six_digits(tally.speed.slowest().ratio)},
                   {"isRegression", tally.speed.is_regression()}};
  return json;
}

class HtmlReport : public Report {
 public:
  using Report::Report;

  void add_problem(const JoinedProblem& problem) override { cases_.add(problem, summary().run); }

 private:
  PageJson backend_json(size_t backend) const {
    const Origin& origin = summary().settings.origins[backend];
    const BackendRecord& record = summary().run.backends[backend];
    Totals totals;
    uint64_t composed = 0;
    std::set<std::string_view> reached;
    for (const auto& function : summary().functions) {
      const BackendTally& tally = function.backends[backend];
      totals.add(tally.totals);
      composed += tally.composed;
      if (tally.totals.all() > 0) reached.insert(function.name);
    }
    auto unreached = summary().end.errors.empty() ? std::vector<std::string>{} : record.functions;
    std::erase_if(unreached, [&](const std::string& name) { return reached.contains(name); });
    return {
        {"label", record.label},
        {"plugin", record.plugin},
        {"marks", {record.device, record.library, record.kernels, record.spec}},
        {"description", describe(record)},
        {"file", origin.file},
        {"seed", fmt::to_string(origin.seed)},
        {"command", replay_line(origin.command)},
        {"replay", replay_prefix(summary(), backend)},
        {"metrics", record.metrics},
        {"defaults", record.defaults},
        {"totals", totals_json(totals)},
        {"composed", composed},
        {"unreached", record.functions.empty() && !summary().end.errors.empty() ? PageJson() : PageJson(unreached)}};
  }

  PageJson function_json(const FunctionSummary& function) {
    const auto& cases = cases_.of_function(function.name);
    PageJson json{{"name", function.name}, {"rows", cases.rows}, {"unset", cases.unset}};
    if (summary().compares()) json["answers"] = phrase_json(answers_of(function, summary()));
    if (summary().compares() && function.reference) json["reference"] = *function.reference;
    for (size_t i = 0; i < function.backends.size(); ++i) json["cells"].push_back(tally_json(function, i));
    return json;
  }

  PageJson report_json(const std::vector<FindingEntry>& entries) {
    const auto& limit = summary().settings.max_time_ratio;
    PageJson json{{"version", KSWEEP_VERSION},
                  {"verdict", phrase_json(verdict_of(summary()))},
                  {"basis", basis_of(summary())},
                  {"totals", totals_json(summary().end.totals)},
                  {"knownFailures", summary().end.known_failures},
                  {"isComparison", summary().settings.is_required},
                  {"allowedRatio", limit ? PageJson(*limit) : PageJson()}};
    for (const char* list : {"remarks", "backends", "functions", "findings", "traits"}) json[list] = PageJson::array();
    for (const auto& phrases : {complaints_of(summary()), remarks_of(summary())}) {
      for (const auto& phrase : phrases) json["remarks"].push_back(phrase_json(phrase));
    }
    for (size_t i = 0; i < summary().run.backends.size(); ++i) json["backends"].push_back(backend_json(i));
    for (const auto& function : summary().functions) json["functions"].push_back(function_json(function));
    for (const auto& entry : entries) json["findings"].push_back(finding_json(entry));
    for (const auto& trait : summary().end.traits) {
      json["traits"].push_back({{"backend", trait.backend},
                                {"trait", trait.trait},
                                {"functions", trait.functions},
                                {"replay", replay_line(trait.replay)}});
    }
    return json;
  }

  void write(OutputFile& file) override {
    std::string_view rest = page_template();
    const auto write_up_to = [&](std::string_view marker) {
      const size_t place = rest.find(marker);
      file.write(rest.substr(0, place));
      rest.remove_prefix(place + marker.size());
    };
    const auto headline = html_text(verdict_of(summary()).text + ": " + basis_of(summary()));
    for (const char* marker : {"{{title}}", "{{headline}}"}) {
      write_up_to(marker);
      file.write(headline);
    }
    const auto entries = ranked_entries(summary().findings, summary().run.backends);
    write_up_to("{{report}}");
    file.write(script_text(report_json(entries)));
    write_up_to("{{rows}}");
    cases_.write(file, FailureCauses(entries, summary().run));
    file.write(rest);
  }

  PageCases cases_;
};

}  // namespace

std::unique_ptr<Report> make_html_report(const std::filesystem::path& path, const Summary& summary) {
  return std::make_unique<HtmlReport>(path, summary);
}

}  // namespace ksweep

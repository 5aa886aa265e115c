// The data that the page shows. page/report.d.ts describes it.
#include "reports/html/html_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <map>
#include <nlohmann/json.hpp>

#include "base/random_stream.hpp"
#include "reports/console.hpp"
#include "reports/html/case_sample.hpp"
#include "reports/html/page.hpp"
#include "reports/html/plot_bins.hpp"
#include "reports/run_verdict.hpp"
#include "reports/wording.hpp"

namespace ksweep {
namespace {

using Json = nlohmann::ordered_json;

// No "<" is left, so nothing in it can end its script element.
std::string script_text(const Json& json) {
  return boost::replace_all_copy(json.dump(-1, ' ', false, Json::error_handler_t::replace), "<", "\\u003c");
}

std::string html_text(std::string_view text) {
  return boost::replace_all_copy(boost::replace_all_copy(printable(text), "&", "&amp;"), "<", "&lt;");
}

// Five digits keep the page small. What is not finite becomes null.
double rounded(double value) { return std::strtod(fmt::format("{:.5g}", value).c_str(), nullptr); }

Json to_json(const Phrase& phrase) {
  constexpr std::array tones{"plain", "good", "bad", "caution", "faint", "strong"};
  return {{"text", phrase.text}, {"tone", tones.at(static_cast<size_t>(phrase.tone))}};
}

Json to_json(const WrongMap& map) { return {{"rows", map.rows}, {"columns", map.columns}, {"cells", map.cells}}; }

Json to_json(const Totals& totals) {
  Json json = Json::object();
  for (size_t i = 0; i < status_names.size(); ++i) {
    if (const uint64_t count = totals[static_cast<Status>(i)]) json[std::string(status_names.at(i))] = count;
  }
  return json;
}

Json to_json(const PlotBins::Series& series) {
  Json points = Json::array();
  for (const auto& item : series) {
    const PlotBins::Bin& bin = item.second;
    Json& point = points.emplace_back(Json{{"size", rounded(bin.size.mean())}, {"cases", bin.size.count()}});
    const auto put = [&](const char* name, const Spread& spread) {
      if (spread.count() > 0) point[name] = {rounded(spread.least()), rounded(spread.mean()), rounded(spread.most())};
    };
    put("seconds", bin.seconds);
    put("gflops", bin.gflops);
    put("gbps", bin.gbps);
    put("error", bin.error);
  }
  return points;
}

Json to_json(const Finding& finding) {
  return {{"backend", finding.backend},
          {"function", finding.function},
          {"status", name_of(finding.status)},
          {"cause", finding.cause.empty() ? finding.summary : finding.cause},
          {"count", finding.count},
          {"skipped", finding.skipped},
          {"reason", finding.reason},
          {"printed", traces_of(finding.backtrace, finding.printed)},
          {"replay", finding.replay.empty() ? "" : replay_line(finding.replay)},
          {"known", finding.is_known},
          {"map", finding.map ? to_json(*finding.map) : Json()}};
}

Json to_json(const Entry& entry, std::string_view row_text) {
  const Outcome& outcome = *entry.outcome;
  Json json{{"status", name_of(outcome.status)}};
  if (entry.text != row_text) json["text"] = entry.text;
  if (entry.is_wrong) json["wrong"] = true;
  if (!outcome.reason.empty()) json["reason"] = outcome.reason;
  if (const auto traces = traces_of(outcome.backtrace, outcome.printed); !traces.empty()) json["printed"] = traces;
  if (!outcome.trait.empty()) json["trait"] = outcome.trait;
  if (!outcome.composed.empty()) json["composed"] = outcome.composed;
  if (outcome.error) json["error"] = rounded(*outcome.error);
  if (outcome.map) json["map"] = to_json(*outcome.map);
  if (entry.is_ranked()) json["seconds"] = rounded(outcome.timing->seconds);
  if (entry.is_ranked() && outcome.timing->clock == Clock::modelled) json["modelled"] = true;
  if (entry.is_ranked() && outcome.timing->samples > 0) {
    json["spread"] = rounded(outcome.timing->spread);
    json["first"] = rounded(outcome.timing->first_seconds);
  }
  if (entry.speed) json["speed"] = {rounded(entry.speed->ratio), name_of(entry.speed->pace)};
  for (const double metric : outcome.metrics) json["metrics"].push_back(rounded(metric));
  return json;
}

class HtmlReport : public Report {
 public:
  using Report::Report;

  // A problem is one row, unless a backend ran it in several spellings, as with options of its own. Then each
  // spelling is a row, in which the other backends show that spelling or their first.
  void add_problem(const JoinedProblem& problem) override {
    bins_.add(problem, summary().run.sizes);
    Cells firsts(summary().run.backends.size());
    std::map<std::string_view, Cells> rows;
    for (const Entry& entry : problem.entries) {
      const Entry*& first = firsts[entry.backend];
      if (first != nullptr && first->text != entry.text) {
        rows.try_emplace(first->text, firsts.size());
        rows.try_emplace(entry.text, firsts.size());
      }
      keep_worse(first, entry);
    }
    if (rows.empty()) return offer(problem, problem.entries.front(), firsts);
    for (const Entry& entry : problem.entries) {
      if (const auto row = rows.find(entry.text); row != rows.end()) keep_worse(row->second[entry.backend], entry);
    }
    for (auto& [text, cells] : rows) {
      const Entry& named = **std::ranges::find_if(cells, [](const Entry* cell) { return cell != nullptr; });
      for (size_t i = 0; i < cells.size(); ++i) cells[i] = cells[i] != nullptr ? cells[i] : firsts[i];
      offer(problem, named, cells);
    }
  }

 private:
  using Cells = std::vector<const Entry*>;  // by backend

  static void keep_worse(const Entry*& kept, const Entry& other) {
    if (kept == nullptr || (other.is_wrong && !kept->is_wrong)) kept = &other;
  }

  void offer(const JoinedProblem& problem, const Entry& named, const Cells& cells) {
    using Interest = CaseSample::Interest;
    Interest interest = Interest::ordinary;
    for (const Entry* cell : cells) {
      if (cell == nullptr) continue;
      if (cell->is_wrong || cell->is_disputed) interest = Interest::wrong;
      if (cell->speed && cell->speed->pace == Pace::slower) interest = std::max(interest, Interest::slower);
    }
    sample_.offer(problem.function, interest, RandomStream{named.backend, named.index}.next(), named.index, [&] {
      Json row{{"function", problem.function}, {"text", named.text}, {"answers", name_of(problem.agreement)}};
      for (const Entry* cell : cells) row["cells"].push_back(cell != nullptr ? to_json(*cell, named.text) : Json());
      return script_text(row);
    });
  }

  Json backend_json(size_t backend) const {
    const Origin& origin = summary().settings.origins[backend];
    Totals totals;
    uint64_t composed = 0;
    for (const auto& function : summary().functions) {
      totals.add(function.backends[backend].totals);
      composed += function.backends[backend].composed;
    }
    return {{"label", summary().label(backend)},
            {"description", describe(summary().run.backends[backend])},
            {"file", origin.file},
            {"seed", fmt::to_string(origin.seed)},
            {"command", replay_line(origin.command)},
            {"replay", replay_prefix(summary(), backend)},
            {"metrics", summary().run.backends[backend].metrics},
            {"totals", to_json(totals)},
            {"composed", composed}};
  }

  Json function_json(const FunctionSummary& function) {
    Json json{{"name", function.name}, {"answers", to_json(answers_of(function, summary()))}};
    for (size_t i = 0; i < function.backends.size(); ++i) {
      const BackendTally& tally = function.backends[i];
      json["cells"].push_back({{"totals", to_json(tally.totals)},
                               {"composed", tally.composed},
                               {"wrong", tally.problems_wrong},
                               {"accuracy", accuracy_of(tally).text},
                               {"speed", to_json(speed_of(function, i))},
                               {"faster", tally.speed.count(Pace::faster)},
                               {"slower", tally.speed.count(Pace::slower)},
                               {"ranked", tally.speed.count()},
                               {"modelled", tally.clock == Clock::modelled},
                               {"points", to_json(bins_.series(function.name, i))}});
    }
    return json;
  }

  Json report_json() {
    Json json{{"version", KSWEEP_VERSION},
              {"verdict", to_json(verdict_of(summary()))},
              {"basis", basis_of(summary())},
              {"totals", to_json(summary().end.totals)},
              {"rowCount", sample_.offered()}};
    for (const char* list : {"remarks", "backends", "functions", "findings", "traits"}) json[list] = Json::array();
    for (const auto& phrases : {remarks_of(summary()), complaints_of(summary())}) {
      for (const auto& phrase : phrases) json["remarks"].push_back(to_json(phrase));
    }
    for (size_t i = 0; i < summary().run.backends.size(); ++i) json["backends"].push_back(backend_json(i));
    for (const auto& function : summary().functions) json["functions"].push_back(function_json(function));
    for (const auto& finding : summary().findings) json["findings"].push_back(to_json(finding));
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
    write_up_to("{{report}}");
    file.write(script_text(report_json()));
    write_up_to("{{rows}}");
    const char* separator = "";
    for (const auto& row : sample_.take_rows()) {
      file.write(std::exchange(separator, ",\n"));
      file.write(row.json);
    }
    file.write(rest);
  }

  PlotBins bins_;
  CaseSample sample_;
};

}  // namespace

std::unique_ptr<Report> make_html_report(const std::filesystem::path& path, const Summary& summary) {
  return std::make_unique<HtmlReport>(path, summary);
}

}  // namespace ksweep

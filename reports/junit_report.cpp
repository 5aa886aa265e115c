#include "reports/junit_report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <pugixml.hpp>

#include "base/text.hpp"
#include "reports/compare/conclusions.hpp"
#include "reports/console.hpp"
#include "reports/entries.hpp"
#include "reports/run_verdict.hpp"
#include "reports/wording.hpp"

namespace ksweep {
namespace {

// GitLab refuses a file above 30 MB. Cases beyond these limits are counted in one test for each function and status.
constexpr size_t most_cases = 20'000;
constexpr size_t most_failures = 5'000;
constexpr size_t most_printed_bytes = 1'000;

// The element that gives a test's result. Only `pass` has none.
enum class Mark : uint8_t { none, failure, error, skipped };
constexpr std::array mark_elements{"", "failure", "error", "skipped"};
constexpr std::array mark_counters{"tests", "failures", "errors", "skipped"};

struct Test {
  std::string name;
  Mark mark = Mark::none;
  std::string message{};
  std::string details{};
  double seconds = 0;
  std::string output{};
};

void set(pugi::xml_node node, const char* name, std::string_view value) {
  node.append_attribute(name) = printable(value).c_str();
}

pugi::xml_node add_counting_node(pugi::xml_node parent, const char* element, std::string_view name) {
  auto node = parent.append_child(element);
  set(node, "name", name);
  for (const char* counter : mark_counters) node.append_attribute(counter) = 0;
  return node;
}

void add_test(pugi::xml_node suite, std::string_view class_name, const Test& test) {
  auto node = suite.append_child("testcase");
  set(node, "classname", class_name);
  set(node, "name", test.name);
  set(node, "time", fmt::format("{:.3f}", test.seconds));
  const auto count = [&](Mark mark) {
    for (const auto counting : {suite, suite.parent()}) {
      auto counter = counting.attribute(mark_counters.at(static_cast<size_t>(mark)));
      counter = counter.as_uint() + 1;
    }
  };
  count(Mark::none);
  if (!test.output.empty()) node.append_child("system-out").text() = printable(test.output).c_str();
  if (test.mark == Mark::none) return;
  count(test.mark);
  auto result = node.prepend_child(mark_elements.at(static_cast<size_t>(test.mark)));
  set(result, "message", test.message);
  if (!test.details.empty()) result.text() = printable(test.details).c_str();
}

class JunitReport : public Report {
 public:
  using Report::Report;

  void add_problem(const JoinedProblem& problem) override {
    for (const Entry& entry : problem.entries) {
      const Outcome& outcome = *entry.outcome;
      if (is_failure(outcome.status) ? failures_++ >= most_failures : others_++ >= most_cases) continue;
      const bool is_measured = entry.is_ranked() && outcome.timing->clock == Clock::measured;
      cases_[{entry.backend, std::string(problem.function)}].push_back(
          {entry.index, outcome.status, std::string(entry.text), outcome.reason,
           traces_of(outcome.backtrace.substr(0, most_printed_bytes), outcome.printed.substr(0, most_printed_bytes)),
           is_measured ? outcome.timing->seconds : 0, outcome.composed});
    }
  }

 private:
  struct Kept {
    uint64_t index;
    Status status;
    std::string text;
    std::string reason;
    std::string printed;
    double seconds;
    std::string composed;
  };

  void write(OutputFile& file) override {
    pugi::xml_document document;
    auto root = add_counting_node(document.root(), "testsuites", "ksweep");
    for (size_t backend = 0; backend < summary().run.backends.size(); ++backend) {
      auto suite = add_counting_node(root, "testsuite", summary().label(backend));
      for (const auto& function : summary().functions) add_function(suite, backend, function);
      suite.append_child("system-out").text() = printable(notes_on(backend)).c_str();
    }
    add_verdicts(root);
    root.remove_attribute("skipped");  // Jenkins's schema has it only on a suite

    struct Writer : pugi::xml_writer {
      OutputFile* file = nullptr;
      void write(const void* data, size_t size) override { file->write({static_cast<const char*>(data), size}); }
    } writer;
    writer.file = &file;
    document.save(writer, "  ");
  }

  // "known " or "undecided " if no case of this kind fails the run, and otherwise nothing.
  std::string_view excuse_for(size_t backend, const FunctionSummary& function, Status status) const {
    if (!is_failure(status)) return "";
    if (is_known(backend, function, status)) return "known ";
    const EndRecord& end = summary().end;
    return end.known_failures + end.undecided_failures == end.totals.failures() ? "undecided " : "";
  }

  // Whether the baseline expects every failure of this kind.
  bool is_known(size_t backend, const FunctionSummary& function, Status status) const {
    if (summary().end.known_failures == summary().end.totals.failures()) return true;
    uint64_t known = 0;
    for (const auto& finding : summary().findings) {
      if (finding.backend != summary().label(backend) || finding.function != function.name) continue;
      if (!finding.is_known) return false;
      if (finding.status == status) known += finding.count;
    }
    return known >= function.backends[backend].totals[status];
  }

  static Test test_of(std::string name, Status status, std::string_view excuse, const std::string& reason) {
    const Mark mark = status == Status::pass                   ? Mark::none
                      : !is_failure(status) || !excuse.empty() ? Mark::skipped
                      : status == Status::fail                 ? Mark::failure
                                                               : Mark::error;
    return {std::move(name), mark,
            fmt::format("{}{}{}{}", excuse, name_of(status), reason.empty() ? "" : ": ", reason)};
  }

  void add_function(pugi::xml_node suite, size_t backend, const FunctionSummary& function) {
    const auto class_name = summary().label(backend) + "." + function.name;
    const auto excuse = [&](Status status) { return excuse_for(backend, function, status); };
    auto& kept = cases_[{backend, function.name}];
    // Which passes were kept would change from run to run, and a test's history with it.
    if (others_ > most_cases) std::erase_if(kept, [](const Kept& one) { return !is_failure(one.status); });
    std::ranges::sort(kept, {}, &Kept::index);

    Totals listed;
    std::map<std::string_view, int> repeats;  // GitLab drops a test whose name it has seen
    for (const Kept& one : kept) {
      listed.add(one.status);
      const int repeat = ++repeats[one.text];
      Test test = test_of(repeat > 1 ? fmt::format("{} # {}", one.text, repeat) : one.text, one.status,
                          excuse(one.status), one.reason);
      test.seconds = one.seconds;
      if (!one.composed.empty()) test.output = "composed: " + one.composed;
      if (is_failure(one.status)) {
        test.details = fmt::format("{}\n{}repeat: {} {}", one.reason, one.printed.empty() ? "" : one.printed + "\n",
                                   replay_prefix(summary(), backend), one.text);
      }
      add_test(suite, class_name, test);
    }
    for (size_t i = 0; i < status_names.size(); ++i) {
      const auto status = static_cast<Status>(i);
      const uint64_t rest = function.backends[backend].totals[status] - listed[status];
      if (rest == 0) continue;
      add_test(
          suite, class_name,
          test_of(fmt::format("{}{}: {}", listed[status] > 0 ? "further " : "", name_of(status), counted(rest, "case")),
                  status, excuse(status), ""));
    }
  }

  std::string notes_on(size_t backend) const {
    std::string notes = describe(summary().run.backends[backend]) + "\n";
    notes += fmt::format("The whole run: {}: {}\n", verdict_of(summary()).text, basis_of(summary()));
    for (const auto& function : summary().functions) {
      const BackendTally& tally = function.backends[backend];
      if (tally.composed > 0)
        notes +=
            fmt::format("{}: {} composed: {}\n", function.name, counted(tally.composed, "case"), tally.composition);
    }
    for (const auto& entry : ranked_entries(summary().findings, summary().run.backends)) {
      if (entry.main().backend != summary().label(backend)) continue;
      const auto also = entry.also_text();
      notes += fmt::format("{}{}: {}; {}{}\n  repeat: {}\n", entry.is_known() ? "known " : "", name_of(entry.severity),
                           entry.headline(), entry.count_text(), also.empty() ? "" : "; " + also,
                           replay_line(entry.main().replay));
    }
    return notes;
  }

  // What fails a run although no case failed, so that CI is green only if the exit status is 0.
  void add_verdicts(pugi::xml_node root) const {
    const EndRecord end = summary().judged_end();
    std::vector<Test> tests;
    const auto add = [&](const std::string& name, Mark mark, const std::vector<std::string>& reasons) {
      if (!reasons.empty()) tests.push_back({name, mark, reasons[0], fmt::format("{}", fmt::join(reasons, "\n"))});
    };
    add("the results are whole", Mark::error, end.errors);
    if (end.totals.executed() == 0) add("some case was executed", Mark::error, {"no case was executed"});
    add("the baseline holds", Mark::failure, summary().end.surprises);
    for (const auto& function : summary().functions)
      add("comparison of " + function.name, Mark::failure, objections_to(function, summary()));
    add("comparison of the application", Mark::failure, objections_to_application(summary()));
    for (const auto& backend : summary().run.backends) {
      if (!backend.fallback.empty())
        add(backend.label + " used its first choice", Mark::skipped, {"fell back: " + backend.fallback});
    }
    if (tests.empty()) return;
    const auto suite = add_counting_node(root, "testsuite", "ksweep");
    for (const auto& test : tests) add_test(suite, "ksweep.run", test);
  }

  std::map<std::pair<size_t, std::string>, std::vector<Kept>> cases_;  // by backend and function
  size_t failures_ = 0;
  size_t others_ = 0;
};

}  // namespace

std::unique_ptr<Report> make_junit_report(const std::filesystem::path& path, const Summary& summary) {
  return std::make_unique<JunitReport>(path, summary);
}

}  // namespace ksweep

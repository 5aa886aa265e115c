// --reproducers DIR: a program and the text of a report for each entry of a run.
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "base/interruption.hpp"
#include "base/text.hpp"
#include "base/usage_error.hpp"
#include "cli/run_addition.hpp"
#include "reports/entries.hpp"
#include "reports/terminal.hpp"
#include "results/output_file.hpp"
#include "tools/common/stamp.hpp"
#include "tools/reproduce/bug_report.hpp"

namespace ksweep {
namespace {

class FindingCollector : public Sink {
 public:
  FindingCollector(RunRecord& run, std::vector<Finding>& findings) : run_(&run), findings_(&findings) {}

  void begin(const RunRecord& run) override { *run_ = run; }
  void add_finding(const Finding& finding) override { findings_->push_back(finding); }

 private:
  RunRecord* run_;
  std::vector<Finding>* findings_;
};

// A finding's replay has all that its failure needs, such as earlier cases or other callers.
CaseToReproduce request_for(const Finding& finding, Backend& backend, const CaseSettings& run_settings) {
  CaseToReproduce request{&backend, run_settings, {}, {}, true};
  request.settings.callers = 1;
  std::vector<std::string> earlier;
  auto word = finding.replay.begin();
  for (; word + 1 < finding.replay.end() && *word != "--function"; ++word) {
    if (*word == "--after") earlier.push_back(word[1]);
    if (*word == "--callers") request.settings.callers = static_cast<int>(parse_integer(word[1]));
  }
  request.prelude = cases_of_lines(earlier, backend);
  request.subject = cases_of_lines({shell_line({word, finding.replay.end()})}, backend).at(0);
  return request;
}

// The names are ksweep's own choice, so it replaces only what it wrote itself.
void write_own_file(const std::filesystem::path& path, const std::string& text, std::string_view comment) {
  const auto earlier = contents_at_risk(path);
  if (!earlier.empty() && !has_valid_stamp(earlier, comment))
    throw UsageError(fmt::format("{} has been edited or is not ksweep's, so it is kept", path.string()));
  OutputFile file(path);
  file.write(stamped(text, comment));
  file.commit();
}

class ReproducersFlag : public RunAddition {
 public:
  void add_flags(std::vector<Flag>& flags, bool /*is_sweep*/) override {
    add_group(flags, "Output",
              {{"--reproducers", "DIR", "write a C program and a bug report for each fault", &folders_}});
  }

  // A folder that cannot be made should not cost a whole sweep.
  void begin(const std::vector<Assignment>& /*assignments*/, Sinks& sinks) override {
    if (folders_.empty()) return;
    std::error_code error;
    std::filesystem::create_directories(folders_.back(), error);
    if (error)
      throw UsageError(fmt::format("--reproducers: cannot make the folder '{}': {}", folders_.back(), error.message()));
    const OutputFile trial(std::filesystem::path(folders_.back()) / "reproducer.c");
    sinks.add(std::make_unique<FindingCollector>(run_, findings_));
  }

  void end(const std::vector<Assignment>& assignments, const SessionSettings& settings) override {
    if (folders_.empty()) return;
    Terminal terminal;
    const auto entries = ranked_entries(findings_, run_.backends);
    terminal.print_line(entries.empty() ? "\nThere is no finding, so there are no reproducers."
                                        : "\nReproducers, each with a report in a .md file:");
    for (size_t i = 0; i < entries.size(); ++i) {
      const Finding& finding = entries[i].main();
      const auto owner = std::ranges::find_if(
          assignments, [&](const Assignment& one) { return one.backend->spec().label == finding.backend; });
      std::string stem = fmt::format("{:02}-{}", i + 1, finding.function);
      std::ranges::replace(stem, '/', '_');
      const auto path = std::filesystem::path(folders_.back()) / stem;
      std::string remark;
      try {
        remark = write(entries[i], request_for(finding, *owner->backend, settings.cases), path);
      } catch (const Interrupted&) {
        throw;
      } catch (const std::runtime_error& error) {
        remark = terminal.paint(Tone::caution, fmt::format("not written: {}", error.what()));
      }
      terminal.print_line(fmt::format("  {}.c: {}", path.string(), remark));
    }
  }

 private:
  // The report is written even if there can be no program.
  static std::string write(const FindingEntry& entry, const CaseToReproduce& request,
                           const std::filesystem::path& stem) {
    const auto program = stem.filename().string() + ".c";
    const auto write_report = [&](const Reproducer* reproducer) {
      write_own_file(stem.string() + ".md", bug_report(entry, request.backend->info(), reproducer, program),
                     report_comment);
    };
    std::optional<Reproducer> reproducer;
    try {
      reproducer = make_reproducer(request, request.run());
    } catch (const std::runtime_error&) {
      write_report(nullptr);
      throw;
    }
    const auto text = reproducer->text(program);
    write_own_file(stem.string() + ".c", text, "//");
    write_report(&*reproducer);
    return Terminal().paint(
        reproducer->is_confirmed() ? Tone::plain : Tone::caution,
        fmt::format("{}; {}", counted(std::ranges::count(stamped(text, "//"), '\n'), "line"), reproducer->remark()));
  }

  static constexpr std::string_view report_comment = ">";

  std::vector<std::string> folders_;  // a list, so that an empty value is not taken for none
  RunRecord run_;
  std::vector<Finding> findings_;
};

const Registered<MakeRunAddition> reproducers_entry(30, make_addition<ReproducersFlag>);

}  // namespace
}  // namespace ksweep

// --reproducers DIR: a program and the text of a report for each entry of a run.
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "base/interruption.hpp"
#include "base/text.hpp"
#include "base/usage_error.hpp"
#include "cli/run_addition.hpp"
#include "reports/entries.hpp"
#include "reports/output_file.hpp"
#include "reports/terminal.hpp"
#include "tools/common/stamp.hpp"
#include "tools/reproduce/bug_report.hpp"

namespace ksweep {
namespace {

// A finding's replay says what its case needs, such as earlier cases or other callers. It may be a whole sweep.
CaseToReproduce request_for(const Finding& finding, Backend& backend, const CaseSettings& run_settings) {
  CaseToReproduce request{&backend, run_settings, {}, {}, true};
  request.settings.callers = 1;
  std::vector<std::string> earlier;
  for (auto word = finding.replay.begin(); word + 1 < finding.replay.end() && *word != "--function"; ++word) {
    if (*word == "--after") earlier.push_back(word[1]);
    if (*word == "--seed") request.settings.seed = std::stoull(word[1]);
    if (*word == "--callers") request.settings.callers = static_cast<int>(parse_integer(word[1]));
  }
  request.prelude = cases_of_lines(earlier, backend);
  request.subject = cases_of_lines({finding.smallest}, backend).at(0);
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

class ReproducerWriter : public Sink {
 public:
  ReproducerWriter(std::filesystem::path folder, const std::vector<Assignment>& assignments,
                   const CaseSettings& settings)
      : folder_(std::move(folder)), assignments_(&assignments), settings_(settings) {}

  void begin(const RunRecord& run) override { backends_ = run.backends; }
  void add_finding(const Finding& finding) override { findings_.push_back(finding); }

  void end(const EndRecord& /*end*/) override {
    auto entries = ranked_entries(findings_, backends_);
    std::erase_if(entries, [](const FindingEntry& entry) { return entry.is_known(); });
    if (entries.empty() || was_interrupted()) return;
    terminal_.print_line("\n" + terminal_.paint(Tone::strong, "Reproducers") + ", each with a report in a .md file");
    for (size_t i = 0; i < entries.size() && !was_interrupted(); ++i) {
      std::string stem = fmt::format("{:02}-{}", i + 1, entries[i].main().function);
      std::ranges::replace(stem, '/', '_');
      std::string remark;
      try {
        remark = write(entries[i], stem);
      } catch (const std::runtime_error& error) {
        remark = terminal_.paint(Tone::caution, fmt::format("not written: {}", error.what()));
      }
      terminal_.print_line(fmt::format("  {}.c: {}", (folder_ / stem).string(), remark));
    }
  }

 private:
  // The report is written even if there can be no program.
  std::string write(const FindingEntry& entry, const std::string& stem) const {
    const auto is_its_own = [&](const Assignment& one) { return one.backend->spec().label == entry.main().backend; };
    Backend& backend = *std::ranges::find_if(*assignments_, is_its_own)->backend;
    const auto write_report = [&](const Reproducer* reproducer) {
      write_own_file(folder_ / (stem + ".md"), bug_report(entry, backend.info(), reproducer, stem + ".c"), ">");
    };
    std::optional<Reproducer> reproducer;
    try {
      const CaseToReproduce request = request_for(entry.main(), backend, settings_);
      reproducer = make_reproducer(request, request.run());
    } catch (const std::runtime_error&) {
      write_report(nullptr);
      throw;
    }
    const auto text = reproducer->text(stem + ".c");
    write_own_file(folder_ / (stem + ".c"), text, "//");
    write_report(&*reproducer);
    const auto lines = counted(std::ranges::count(stamped(text, "//"), '\n'), "line");
    const bool shows_fault = reproducer->trial.result == Trial::Result::failed;
    return terminal_.paint(shows_fault ? Tone::plain : Tone::caution, lines + "; " + reproducer->remark());
  }

  std::filesystem::path folder_;
  const std::vector<Assignment>* assignments_;
  CaseSettings settings_;
  Terminal terminal_;
  std::vector<BackendRecord> backends_;
  std::vector<Finding> findings_;
};

class ReproducersFlag : public RunAddition {
 public:
  void add_flags(std::vector<Flag>& flags, bool /*is_sweep*/) override {
    add_group(flags, "Output",
              {{"--reproducers", "DIR", "write a C program and a bug report for each fault", &folders_}});
  }

  // A folder that cannot be written should not cost a whole sweep.
  void begin(const std::vector<Assignment>& assignments, const SessionSettings& settings, Sinks& sinks) override {
    if (folders_.empty()) return;
    const std::filesystem::path folder = folders_.back();
    std::error_code error;
    create_directories(folder, error);
    if (error)
      throw UsageError("--reproducers",
                       fmt::format("cannot make the folder '{}': {}", folder.string(), error.message()));
    const OutputFile trial(folder / "reproducer.c");
    sinks.add(std::make_unique<ReproducerWriter>(folder, assignments, settings.cases));
  }

 private:
  std::vector<std::string> folders_;  // a list, so that an empty value is not taken for none
};

const Registered<MakeRunAddition> reproducers_entry(30, make_addition<ReproducersFlag>);

}  // namespace
}  // namespace ksweep

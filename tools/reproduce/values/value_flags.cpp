// --show and --save. Each case is called once more for them, in a worker of its own, before the run.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/interruption.hpp"
#include "base/text.hpp"
#include "base/usage_error.hpp"
#include "cli/run_addition.hpp"
#include "tools/reproduce/capture.hpp"
#include "tools/reproduce/values/saved_values.hpp"
#include "tools/reproduce/values/shown_values.hpp"

namespace ksweep {
namespace {

class ValueFlags : public RunAddition {
 public:
  void add_flags(std::vector<Flag>& flags, bool is_sweep) override {
    if (is_sweep) return;
    add_group(flags, "Output",
              {{"--show", "", "print each case's inputs, and its outputs beside what was expected", &shows_},
               {"--save", "DIR", "write each case's operands as .npy files", &folders_}});
  }

  void begin(const std::vector<Assignment>& assignments, const SessionSettings& settings, Sinks& /*sinks*/) override {
    constexpr uint64_t most_cases = 100;
    if (!shows_ && folders_.empty()) return;
    if (settings.cases.estimate)
      throw UsageError("--estimate makes no operands, so it goes with neither --show nor --save");
    if (!folders_.empty() && folders_.back().empty()) throw UsageError("--save needs the name of a folder");
    settings_ = settings.cases;
    uint64_t count = 0;
    for (const auto& assignment : assignments) {
      if (assignment.backend->is_available()) count += std::min(assignment.walk->size(), most_cases + 1);
    }
    if (count > most_cases) throw UsageError(fmt::format("--show and --save take at most {} cases", most_cases));
    catch_interruptions();
    uint64_t number = 0;
    for (const auto& assignment : assignments) {
      Backend& backend = *assignment.backend;
      for (uint64_t index = 0; backend.is_available() && index < assignment.walk->size(); ++index) {
        Case subject;
        assignment.walk->write_case(index, subject);
        present(backend, subject, assignments.size() > 1, count > 1 ? fmt::to_string(++number) : "");
      }
    }
  }

 private:
  void present(Backend& backend, const Case& subject, bool names_backend, const std::string& subfolder) const {
    Terminal terminal;
    const auto title = (names_backend ? "-b " + shell_quote(backend.spec().text) + " " : "") + to_text(subject);
    CaseValues values;
    try {
      values = capture(backend, subject, settings_, Capture::formulas);
    } catch (const NoInputs& error) {
      return terminal.print_line(
          terminal.paint(Tone::caution, fmt::format("{}: no values, since {}", title, error.what())) + "\n");
    }
    const Outcome& outcome = values.outcome;
    const bool has_failed = is_failure(outcome.status);
    terminal.print_line(
        terminal.paint(Tone::strong, title) + ": " +
        terminal.paint(has_failed ? Tone::bad : Tone::plain,
                       fmt::format("{}{}", name_of(outcome.status), has_failed ? ", " + outcome.reason : "")));
    if (shows_) show_values(values, terminal);
    if (!folders_.empty()) {
      std::filesystem::path folder = folders_.back();
      if (!subfolder.empty()) folder /= subfolder;
      const auto names = save_values(values, to_text(subject), folder);
      terminal.print_line(
          fmt::format("{}  saved in {}: {}", shows_ ? "\n" : "", folder.string(), fmt::join(names, " ")));
    }
    terminal.print_line("");
  }

  bool shows_ = false;
  std::vector<std::string> folders_;  // a list, so that an empty value is not taken for none
  CaseSettings settings_;
};

const Registered<MakeRunAddition> value_flags_entry(20, make_addition<ValueFlags>);

}  // namespace
}  // namespace ksweep

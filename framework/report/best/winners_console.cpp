#include <fmt/format.h>

#include "report/best/best.hpp"
#include "report/terminal.hpp"
#include "space/text.hpp"

namespace ksweep {
namespace {

class WinnersConsole : public Sink {
 public:
  explicit WinnersConsole(const Choices& choices) : choices_(&choices) {}

  void begin(const RunRecord& run) override { backends_ = run.backends; }

  void add_case(const CaseRecord& record) override {
    if (is_failure(record.outcome.status) || ++problems_ > most_shown) return;
    std::vector<std::string> problem{std::string(record.function)};
    if (backends_.size() > 1) problem.insert(problem.begin(), backends_[record.backend].label + ":");
    std::vector<std::string> choice;
    const OptionSpace& space = *record.subject->space;
    for (const auto& [option, value] : record.subject->settings) {
      auto& words = choices_->is_chosen(space, option) ? choice : problem;
      words.insert(words.end(), {"--" + space.options[option].name, to_text(value)});
    }
    if (!can_win(record.outcome)) {
      rows_.push_back({{shell_line(problem)}, {"none: " + record.outcome.reason, Tone::caution}, {""}, {""}});
      return;
    }
    const Timing& timing = *record.outcome.timing;
    rows_.push_back({{shell_line(problem)},
                     {shell_line(choice), Tone::good},
                     {fmt::format("{:.3f}", timing.seconds * 1e6)},
                     {timing.clock == Clock::modelled ? "modelled" : "measured"}});
  }

  void end(const EndRecord& /*end*/) override {
    if (problems_ == 0) return;
    Terminal terminal;
    terminal.print_line("");
    terminal.print_table(rows_, 2);
    if (problems_ > most_shown)
      terminal.print_line(fmt::format("and {} more; --out keeps them all", with_commas(problems_ - most_shown)));
  }

 private:
  static constexpr uint64_t most_shown = 40;

  const Choices* choices_;
  std::vector<BackendRecord> backends_;
  std::vector<std::vector<Terminal::Cell>> rows_{
      {{"problem", Tone::strong}, {"best choice", Tone::strong}, {"microseconds", Tone::strong}, {""}}};
  uint64_t problems_ = 0;
};

}  // namespace

std::unique_ptr<Sink> make_winners_console(const Choices& choices) { return std::make_unique<WinnersConsole>(choices); }

}  // namespace ksweep

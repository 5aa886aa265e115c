#include "reports/times_console.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "base/text.hpp"
#include "reports/best/best.hpp"
#include "reports/terminal.hpp"

namespace ksweep {
namespace {

class TimesConsole : public Sink {
 public:
  explicit TimesConsole(const Choices* choices) : choices_(choices) {}

  void begin(const RunRecord& run) override { backends_ = run.backends; }

  void add_case(const CaseRecord& record) override {
    const Status status = record.outcome.status;
    if (choices_ != nullptr ? is_failure(status) : status != Status::estimated) return;
    ++count_;
    const std::pair place(record.backend, record.index);
    if (shown_.size() == most_shown && place > shown_.rbegin()->first) return;
    shown_.emplace(place, Shown{*record.subject, record.outcome});
    if (shown_.size() > most_shown) shown_.erase(std::prev(shown_.end()));
  }

  void end(const EndRecord& /*end*/) override {
    if (count_ == 0) return;
    const bool has_choices = choices_ != nullptr;
    std::vector<std::vector<Terminal::Cell>> rows{{{has_choices ? "problem" : "case", Tone::strong},
                                                   {has_choices ? "best choice" : "", Tone::strong},
                                                   {"microseconds", Tone::strong},
                                                   {""},
                                                   {""}}};
    for (const auto& [place, shown] : shown_) rows.push_back(row_of(backends_[place.first], shown));
    Terminal terminal;
    terminal.print_line("");
    terminal.print_table(rows, 2);
    if (count_ > most_shown)
      terminal.print_line(fmt::format("  and {} more; --out keeps them all", with_commas(count_ - most_shown)));
  }

 private:
  static constexpr size_t most_shown = 20;
  static constexpr size_t most_metrics = 2;

  struct Shown {
    Case subject;
    Outcome outcome;
  };

  // A setting that every row has tells none apart.
  bool is_common(const Case& subject, const Setting& setting) const {
    return shown_.size() > 1 && std::ranges::all_of(shown_, [&](const auto& other) {
             return other.second.subject.space == subject.space &&
                    other.second.subject.get(setting.option) == setting.value;
           });
  }

  std::vector<Terminal::Cell> row_of(const BackendRecord& backend, const Shown& shown) const {
    const OptionSpace& space = *shown.subject.space;
    std::vector<std::string> problem{space.function};
    if (backends_.size() > 1) problem.insert(problem.begin(), backend.label + ":");
    std::vector<std::string> choice;
    for (const Setting& setting : shown.subject.settings) {
      const bool is_chosen = choices_ != nullptr && choices_->is_chosen(space, setting.option);
      if (!is_chosen && is_common(shown.subject, setting)) continue;
      auto& words = is_chosen ? choice : problem;
      words.insert(words.end(), {"--" + space.options[setting.option].name, to_text(setting.value)});
    }
    const Outcome& outcome = shown.outcome;
    if (!can_win(outcome)) return {{shell_line(problem)}, {"none: " + outcome.reason, Tone::caution}, {""}, {""}, {""}};

    std::vector<std::string> metrics;
    for (size_t i = 0; i < outcome.metrics.size() && metrics.size() < most_metrics; ++i) {
      if (!std::isnan(outcome.metrics[i]))
        metrics.push_back(fmt::format("{} {:.6g}", backend.metrics[i], outcome.metrics[i]));
    }
    return {{shell_line(problem)},
            {shell_line(choice), Tone::good},
            {fmt::format("{:.3f}", outcome.timing->seconds * 1e6)},
            {fmt::format("{}{}", outcome.timing->clock == Clock::modelled ? "modelled" : "measured",
                         outcome.composed.empty() ? "" : ", composed")},
            {fmt::format("{}", fmt::join(metrics, ", ")), Tone::faint}};
  }

  const Choices* choices_;
  std::vector<BackendRecord> backends_;
  std::map<std::pair<size_t, uint64_t>, Shown> shown_;  // by backend and index
  uint64_t count_ = 0;
};

}  // namespace

std::unique_ptr<Sink> make_estimates_console() { return std::make_unique<TimesConsole>(nullptr); }

std::unique_ptr<Sink> make_winners_console(const Choices& choices) { return std::make_unique<TimesConsole>(&choices); }

}  // namespace ksweep

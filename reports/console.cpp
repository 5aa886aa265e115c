#include "reports/console.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <chrono>
#include <map>

#include "base/text.hpp"
#include "reports/comparison_console.hpp"
#include "reports/findings_console.hpp"
#include "reports/run_verdict.hpp"
#include "reports/terminal.hpp"

namespace ksweep {
namespace {

using Time = std::chrono::steady_clock;

double seconds_since(Time::time_point start) { return std::chrono::duration<double>(Time::now() - start).count(); }

Tone tone_of(Status status) {
  if (status == Status::pass) return Tone::good;
  return is_failure(status) ? Tone::bad : Tone::caution;
}

std::vector<Status> statuses_in(const Totals& totals) {
  std::vector<Status> statuses;
  for (size_t i = 0; i < status_names.size(); ++i) {
    if (totals[static_cast<Status>(i)] > 0) statuses.push_back(static_cast<Status>(i));
  }
  return statuses;
}

class Console : public Sink {
 public:
  Console(std::string program, const Summary& summary, ReplayOf replay_of)
      : program_(std::move(program)), summary_(&summary), replay_of_(std::move(replay_of)) {}

  void begin(const RunRecord& run) override {
    for (const auto& backend : run.backends) {
      terminal_.print_line(
          fmt::format("{}: {}", paint(Tone::strong, backend.label), paint(Tone::plain, describe(backend))));
      backends_.push_back({backend});
    }
  }

  void add_case(const CaseRecord& record) override {
    Backend& backend = backends_[record.backend];
    const Outcome& outcome = record.outcome;
    if (latest_ >= backend.functions.size() || backend.functions[latest_].name != record.function) {
      latest_ = std::ranges::find(backend.functions, record.function, &Row::name) - backend.functions.begin();
      if (latest_ == backend.functions.size()) backend.functions.push_back({std::string(record.function)});
    }
    backend.functions[latest_].totals.add(outcome.status);
    backend.totals.add(outcome.status);
    const auto count_reason = [&](std::string_view kind, const std::string& reason) {
      auto& reasons = backend.reasons[kind];
      if (reasons.size() < most_reasons_kept || reasons.contains(reason)) ++reasons[reason];
    };
    if (!is_executed(outcome.status)) count_reason(name_of(outcome.status), outcome.reason);
    if (!outcome.composed.empty()) {
      count_reason("composed", outcome.composed);
      ++backend.functions[latest_].composed;
      ++composed_;
    }
    if (is_failure(outcome.status) && replay_of_ && record.subject != nullptr) show_failure(record, backend);
  }

  void tick(const Progress& progress) override {
    constexpr double redraw_seconds = 0.1;
    if (!terminal_.is_interactive() || seconds_since(drawn_) < redraw_seconds) return;
    drawn_ = Time::now();
    Backend& backend = backends_[progress.backend];
    if (!backend.started) backend.started = drawn_;
    const double elapsed = seconds_since(*backend.started);
    constexpr size_t bar_width = 20;
    const auto filled = static_cast<size_t>(std::clamp(progress.fraction, 0.0, 1.0) * bar_width);
    const auto left = progress.fraction > 0 && elapsed > 0
                          ? duration_text(std::max(1.0, elapsed / progress.fraction - elapsed))
                          : "?";
    terminal_.show_status(fmt::format("{} [{}{}] {:.0f}%  {} left  {} failed  {}", backend.record.label,
                                      std::string(filled, '#'), std::string(bar_width - filled, '.'),
                                      100 * progress.fraction, left, with_commas(backend.totals.failures()),
                                      progress.activity));
  }

  void end(const EndRecord& end) override {
    for (const auto& backend : backends_) {
      print_totals(backend);
      print_traits(backend.record.label, end.traits);
      print_findings(terminal_, program_, *summary_, backend.record.label);
    }
    terminal_.print_line("");
    for (const auto& surprise : summary_->judged(end).surprises) terminal_.print_line(paint(Tone::bad, surprise));
    std::string basis = describe(end.totals);
    if (end.known_failures > 0) basis += "; the baseline expects " + counted(end.known_failures, "failure");
    for (const auto& caveat : caveats_of(summary_->run, end, composed_)) basis += "; " + caveat;
    const Phrase verdict = verdict_of(*summary_, end);
    terminal_.print_line(fmt::format("{}: {} ({})", paint(verdict.tone, verdict.text), paint(Tone::plain, basis),
                                     duration_text(seconds_since(started_))));
    if (summary_->compares()) print_comparison(*summary_);
  }

 private:
  static constexpr size_t most_reasons_kept = 64;

  struct Row {
    std::string name;
    Totals totals{};
    uint64_t composed = 0;
  };

  struct Backend {
    BackendRecord record;
    std::vector<Row> functions{};
    Totals totals{};
    // Why cases were not executed, and how others were composed.
    std::map<std::string_view, std::map<std::string, uint64_t>> reasons{};
    std::optional<Time::time_point> started{};
  };

  std::string paint(Tone tone, std::string_view text) const { return terminal_.paint(tone, text); }

  void show_failure(const CaseRecord& record, const Backend& backend) {
    constexpr uint64_t most_shown = 5;
    const uint64_t failures = backend.totals.failures();
    if (failures == most_shown + 1)
      terminal_.print_line(paint(Tone::faint, "Further failures are grouped in the findings below."));
    if (failures > most_shown) return;
    terminal_.print_line(
        fmt::format("{} {}", paint(Tone::bad, name_of(record.outcome.status)), paint(Tone::plain, record.text())));
    if (!record.outcome.composed.empty())
      terminal_.print_line("    " + paint(Tone::plain, "composed: " + record.outcome.composed));
    for (const auto& other : record.outcome.other_callers)
      terminal_.print_line("    " + paint(Tone::plain, "passes alone, but not beside " + other));
    print_failure(terminal_, program_, record.outcome, replay_of_(record.backend, *record.subject));
  }

  void print_totals(const Backend& backend) {
    const auto statuses = statuses_in(backend.totals);
    if (statuses.empty()) return;
    std::vector<std::vector<Terminal::Cell>> rows{{{backend.record.label, Tone::strong}}};
    for (const Status status : statuses) rows[0].push_back({std::string(name_of(status)), Tone::strong});
    const bool composes = backend.reasons.contains("composed");
    if (composes) rows[0].push_back({"(composed)", Tone::faint});
    const auto add_row = [&](const Row& counts) {
      const auto text_of = [](uint64_t count) { return count > 0 ? with_commas(count) : ""; };
      auto& row = rows.emplace_back(1, Terminal::Cell{counts.name});
      for (const Status status : statuses) row.push_back({text_of(counts.totals[status]), tone_of(status)});
      if (composes) row.push_back({text_of(counts.composed), Tone::faint});
    };
    constexpr size_t most_rows = 24;
    Row rest;
    size_t rest_count = 0;
    for (const Row& function : backend.functions) {
      if (backend.functions.size() <= most_rows || (function.totals.failures() > 0 && rows.size() <= most_rows)) {
        add_row(function);
      } else {
        rest.totals.add(function.totals);
        rest.composed += function.composed;
        ++rest_count;
      }
    }
    rest.name = counted(rest_count, rows.size() > 1 ? "other function" : "function");
    if (rest_count > 0) add_row(rest);
    terminal_.print_line("");
    terminal_.print_table(rows);
    print_reasons(backend);
  }

  void print_reasons(const Backend& backend) {
    constexpr size_t most_shown = 3;
    for (const auto& [kind, reasons] : backend.reasons) {
      std::vector<std::pair<std::string, uint64_t>> commonest(reasons.begin(), reasons.end());
      std::ranges::stable_sort(commonest, std::greater{}, &std::pair<std::string, uint64_t>::second);
      commonest.resize(std::min(commonest.size(), most_shown));
      for (const auto& [reason, count] : commonest) {
        terminal_.print_line("  " + paint(Tone::faint, fmt::format("{} {}: {}", with_commas(count), kind, reason)));
      }
    }
  }

  void print_traits(const std::string& label, const std::vector<TraitRecord>& traits) {
    if (std::ranges::count(traits, label, &TraitRecord::backend) == 0) return;
    terminal_.print_line("\n" + paint(Tone::strong, "Traits") + " (legitimate differences; --strict fails them)");
    for (const auto& trait : traits) {
      if (trait.backend != label) continue;
      constexpr size_t most_named = 5;
      auto functions = trait.functions;
      if (functions.size() > most_named) {
        functions.resize(most_named);
        functions.back() = fmt::format("{} more", trait.functions.size() - most_named + 1);
      }
      terminal_.print_line(
          fmt::format("  {}: {}", paint(Tone::caution, trait.trait), paint(Tone::plain, prose_list(functions, "and"))));
    }
  }

  std::string program_;
  const Summary* summary_;
  ReplayOf replay_of_;
  Terminal terminal_;
  std::vector<Backend> backends_;
  uint64_t composed_ = 0;
  size_t latest_ = 0;  // the row of the last case's function
  Time::time_point started_ = Time::now();
  Time::time_point drawn_{};
};

}  // namespace

std::string describe(const BackendRecord& backend) {
  return fmt::format("{}{}{}{}", backend.library, backend.kernels.empty() ? "" : " (" + backend.kernels + " kernels)",
                     backend.library.empty() || backend.device.empty() ? "" : " on ", backend.device);
}

std::string describe(const Totals& totals) {
  std::vector<std::string> parts;
  for (const Status status : statuses_in(totals))
    parts.push_back(fmt::format("{} {}", with_commas(totals[status]), name_of(status)));
  return parts.empty() ? "no cases" : fmt::format("{}", fmt::join(parts, ", "));
}

std::unique_ptr<Sink> make_console(std::string program, const Summary& summary, ReplayOf replay_of) {
  return std::make_unique<Console>(std::move(program), summary, std::move(replay_of));
}

}  // namespace ksweep

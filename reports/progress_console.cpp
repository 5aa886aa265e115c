#include "reports/progress_console.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <chrono>

#include "base/text.hpp"
#include "reports/terminal.hpp"

namespace ksweep {
namespace {

class ProgressConsole : public Sink {
 public:
  explicit ProgressConsole(double seconds_between_lines) : seconds_between_lines_(seconds_between_lines) {}
  ProgressConsole(const ProgressConsole&) = delete;
  ProgressConsole& operator=(const ProgressConsole&) = delete;
  ~ProgressConsole() override { Terminal::clear_status(); }

  void begin(const RunRecord& run) override {
    for (const auto& backend : run.backends) backends_.push_back({backend.label});
  }

  void add_case(const CaseRecord& record) override { backends_[record.backend].totals.add(record.outcome.status); }

  void tick(const Progress& progress) override {
    constexpr double redraw_seconds = 0.1;
    const auto now = Time::now();
    Part& backend = backends_[progress.backend];
    if (!backend.started) backend.started = now;
    if (seconds_between(shown_, now) < (terminal_.is_interactive() ? redraw_seconds : seconds_between_lines_)) return;
    shown_ = now;

    const double elapsed = seconds_between(*backend.started, now);
    const double fraction = std::clamp(progress.fraction, 0.0, 1.0);
    std::vector<std::string> parts{fmt::format("{}%", static_cast<int>(100 * fraction))};
    if (fraction > 0 && elapsed > 0)
      parts.push_back(duration_text(std::max(1.0, elapsed / fraction - elapsed)) + " left");
    parts.push_back(with_commas(backend.totals.failures()) + " failed");
    if (!progress.activity.empty()) parts.emplace_back(progress.activity);
    const auto state = fmt::to_string(fmt::join(parts, terminal_.is_interactive() ? "  " : ", "));
    if (terminal_.is_interactive()) {
      constexpr size_t bar_width = 20;
      const auto filled = static_cast<size_t>(fraction * bar_width);
      terminal_.show_status(fmt::format("{} [{:.<{}}] {}", backend.label, std::string(filled, '#'), bar_width, state));
    } else {
      log_.print_line(
          log_.paint(Tone::plain, fmt::format("progress: {} after {}: {}, {}", backend.label, duration_text(elapsed),
                                              counted(backend.totals.all(), "case"), state)));
    }
  }

  void end(const EndRecord& /*end*/) override { Terminal::clear_status(); }

 private:
  using Time = std::chrono::steady_clock;

  struct Part {
    std::string label;
    Totals totals{};
    std::optional<Time::time_point> started{};
  };

  static double seconds_between(Time::time_point first, Time::time_point last) {
    return std::chrono::duration<double>(last - first).count();
  }

  double seconds_between_lines_;
  Terminal terminal_;
  Terminal log_{Terminal::Stream::error};  // so that saved output does not depend on how long the run took
  std::vector<Part> backends_;
  Time::time_point shown_ = terminal_.is_interactive() ? Time::time_point{} : Time::now();  // a bar appears at once
};

}  // namespace

std::unique_ptr<Sink> make_progress_console(double seconds_between_lines) {
  return std::make_unique<ProgressConsole>(seconds_between_lines);
}

}  // namespace ksweep

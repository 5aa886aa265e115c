#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "base/text.hpp"
#include "reports/console.hpp"
#include "reports/run_verdict.hpp"
#include "reports/terminal.hpp"

namespace ksweep {
namespace {

class VerdictConsole : public Sink {
 public:
  VerdictConsole(const Summary& summary, bool is_live) : summary_(&summary), is_live_(is_live) {}

  void add_case(const CaseRecord& record) override { composed_ += record.outcome.composed.empty() ? 0 : 1; }

  void end(const EndRecord& end) override {
    constexpr size_t most_shown = 24;
    Terminal terminal;
    const EndRecord judged = summary_->judged(end);
    const size_t count = judged.surprises.size();
    const size_t shown = summary_->settings.is_verbose ? count : std::min(count, most_shown);
    for (size_t i = 0; i < shown; ++i) terminal.print_line(terminal.paint(Tone::bad, judged.surprises[i]));
    if (shown < count)
      terminal.print_line(fmt::format("and {} more like these; --verbose shows them", with_commas(count - shown)));
    for (const auto& error : judged.errors) print_error(printable(error));

    const Phrase verdict = verdict_of(*summary_, end);
    std::string basis = basis_of(*summary_, end, composed_);
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - started_;
    if (is_live_) basis += fmt::format(" ({})", duration_text(elapsed.count()));
    terminal.print_line(terminal.paint(verdict.tone, verdict.text) + ": " + terminal.paint(Tone::plain, basis));
  }

 private:
  const Summary* summary_;
  bool is_live_;
  uint64_t composed_ = 0;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
};

}  // namespace

std::unique_ptr<Sink> make_verdict_console(const Summary& summary, bool is_live) {
  return std::make_unique<VerdictConsole>(summary, is_live);
}

}  // namespace ksweep

#include "reports/console.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/text.hpp"
#include "reports/comparison_console.hpp"
#include "reports/entries.hpp"
#include "reports/findings_console.hpp"
#include "reports/function_counts.hpp"
#include "reports/terminal.hpp"
#include "reports/times/tables.hpp"
#include "reports/wording.hpp"

namespace ksweep {
namespace {

class Console : public Sink {
 public:
  Console(ConsoleSettings settings, const Summary& summary) : settings_(std::move(settings)), summary_(&summary) {}

  void begin(const RunRecord& run) override {
    counts_.resize(run.backends.size());
    if (settings_.is_quiet) return;
    const auto& origins = summary_->settings.origins;
    const bool has_one_origin =
        std::ranges::all_of(origins, [&](const Origin& one) { return one.file == origins[0].file; });
    for (size_t i = 0; i < run.backends.size(); ++i) {
      BackendRecord backend = run.backends[i];
      if (has_many_backends() && i > 0 && backend.library == run.backends[i - 1].library)
        backend.library = "the same library";
      const auto text = describe(backend) + (has_one_origin ? "" : fmt::format(" (from {})", origins[i].file));
      terminal_.print_line(paint(Tone::strong, run.backends[i].label) + ": " + paint(Tone::plain, text));
    }
  }

  void add_case(const CaseRecord& record) override {
    if (settings_.is_quiet) return;
    counts_[record.backend].add(record);
    if (has_many_backends()) by_backend_.add(summary_->label(record.backend), record.backend, record.outcome);
    if (is_failure(record.outcome.status) && shows_failures(record.backend)) {
      show_failure(record);
    } else if (is_verbose()) {
      show_case(record);
      if (!record.outcome.reason.empty())
        terminal_.print_line("    " + paint(Tone::faint, split(record.outcome.reason, '\n')[0]));
    }
  }

  void end(const EndRecord& end) override {
    const bool has_own_tables = !settings_.is_quiet && !has_many_backends();
    if (!settings_.is_quiet && !has_own_tables) {
      by_backend_.print(terminal_, "backend", true);
      print_traits(traits_of_all(end.traits));
    }
    const auto entries = ranked_entries(summary_->findings, summary_->run.backends);
    for (size_t i = 0; i < counts_.size(); ++i) {
      const std::string& label = summary_->label(i);
      // An entry that several sets of kernels share names them itself.
      const auto is_its_own = [&](const FindingEntry& entry) {
        return entry.main().backend == label && entry.kernels.empty();
      };
      if (has_own_tables) {
        counts_[i].print(terminal_, label, is_verbose());
        auto traits = end.traits;
        std::erase_if(traits, [&](const TraitRecord& trait) { return trait.backend != label; });
        has_long_list(*summary_, label) ? count_traits(traits) : print_traits(traits);
      } else if (summary_->compares() && std::ranges::any_of(entries, is_its_own)) {
        terminal_.print_line("\n" + paint(Tone::strong, label) + ":");
      }
      print_findings(terminal_, settings_.program, *summary_, label);
    }
    if (!settings_.is_quiet) {
      print_times();
      if (summary_->compares()) print_comparison(*summary_);
    }
    if (!settings_.is_quiet || !summary_->findings.empty()) terminal_.print_line("");
  }

 private:
  std::string paint(Tone tone, std::string_view text) const { return terminal_.paint(tone, text); }
  bool is_verbose() const { return summary_->settings.is_verbose; }
  // Then one table has a row for each, as under kernels=all.
  bool has_many_backends() const { return counts_.size() > 5 && !is_verbose(); }

  // `report` shows what the run showed; `compare` has no use for them.
  bool shows_failures(size_t backend) const {
    const Origin& origin = summary_->settings.origins[backend];
    return origin.file.empty() ? settings_.replay_of != nullptr : origin.is_of_run() && !summary_->settings.is_required;
  }

  std::vector<std::string> replay_of(const CaseRecord& record) const {
    if (record.subject != nullptr) return settings_.replay_of(record.backend, *record.subject);
    auto words = shell_words(replay_prefix(*summary_, record.backend) + " " + record.text());
    words.erase(words.begin());
    return words;
  }

  void show_case(const CaseRecord& record) {
    const Status status = record.outcome.status;
    const auto backend = summary_->compares() ? " on " + summary_->label(record.backend) + ":" : "";
    terminal_.print_line(paint(is_failure(status) ? Tone::bad : Tone::faint, name_of(status)) +
                         paint(Tone::plain, backend + " " + record.text()));
  }

  void show_failure(const CaseRecord& record) {
    constexpr uint64_t most_shown = 5;
    const uint64_t failures = is_verbose() ? 0 : counts_[record.backend].totals().failures();
    if (failures == most_shown + 1)
      terminal_.print_line(paint(Tone::faint, "Further failures are grouped in the findings below."));
    if (failures > most_shown) return;
    show_case(record);
    if (!record.outcome.composed.empty())
      terminal_.print_line("    " + paint(Tone::plain, "composed: " + record.outcome.composed));
    for (const auto& other : record.outcome.other_callers)
      terminal_.print_line("    " + paint(Tone::plain, "passes alone, but not beside " + other));
    print_failure(terminal_, settings_.program, record.outcome, replay_of(record));
  }

  // Each trait once, with the number of backends that show it.
  std::vector<TraitRecord> traits_of_all(const std::vector<TraitRecord>& traits) const {
    std::map<std::string, std::set<std::string>> functions;
    for (const auto& trait : traits) functions[trait.trait].insert(trait.functions.begin(), trait.functions.end());
    std::vector<TraitRecord> joined;
    for (const auto& [name, shown_by] : functions) {
      const auto text = fmt::format("{} (on {} of {} backends)", name,
                                    std::ranges::count(traits, name, &TraitRecord::trait), counts_.size());
      joined.push_back({"", text, {shown_by.begin(), shown_by.end()}});
    }
    return joined;
  }

  void print_traits(const std::vector<TraitRecord>& traits) {
    if (traits.empty()) return;
    terminal_.print_line("\n" + paint(Tone::strong, "Traits") + " (legitimate differences; --strict fails them)");
    for (const auto& trait : traits) {
      constexpr size_t most_named = 5;
      terminal_.print_line(fmt::format("  {}: {}", paint(Tone::caution, trait.trait),
                                       paint(Tone::plain, short_list(trait.functions, most_named))));
    }
  }

  // Beside many faults, the traits get one line, with a function that shows each.
  void count_traits(const std::vector<TraitRecord>& traits) {
    std::vector<std::string> examples;
    for (const auto& trait : traits) {
      if (!trait.functions.empty() && std::ranges::count(examples, trait.functions[0]) == 0)
        examples.push_back(trait.functions[0]);
    }
    if (examples.empty()) return;
    terminal_.print_line(
        "\n" + paint(Tone::strong, "Traits") +
        paint(Tone::plain, fmt::format(": {}, which a sweep of {} shows",
                                       counted(traits.size(), "legitimate difference"), prose_list(examples, "and"))));
  }

  void print_times() {
    for (const auto& section : times_sections(*summary_, [&](const Table& table) { return terminal_.fits(table); })) {
      terminal_.print_line("");
      if (section.table.empty()) {
        terminal_.print_line("  " + paint(Tone::faint, section.caption), 0);
      } else if (!section.caption.empty()) {
        terminal_.print_line(paint(Tone::plain, section.caption));
      }
      terminal_.print_table(section.table, section.text_columns);
    }
  }

  ConsoleSettings settings_;
  const Summary* summary_;
  Terminal terminal_;
  std::vector<FunctionCounts> counts_;  // by backend
  FunctionCounts by_backend_;
};

}  // namespace

std::string describe(const BackendRecord& backend) {
  return fmt::format("{}{}{}{}", backend.library, backend.kernels.empty() ? "" : " (" + backend.kernels + " kernels)",
                     backend.library.empty() || backend.device.empty() ? "" : " on ", backend.device);
}

std::string describe(const Totals& totals) {
  std::vector<std::string> parts;
  for (size_t i = 0; i < status_names.size(); ++i) {
    if (const uint64_t count = totals[static_cast<Status>(i)])
      parts.push_back(fmt::format("{} {}", with_commas(count), status_names.at(i)));
  }
  return parts.empty() ? "no cases" : fmt::format("{}", fmt::join(parts, ", "));
}

std::unique_ptr<Sink> make_console(ConsoleSettings settings, const Summary& summary) {
  return std::make_unique<Console>(std::move(settings), summary);
}

}  // namespace ksweep

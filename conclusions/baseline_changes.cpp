#include "conclusions/baseline_changes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "findings/known_faults.hpp"

namespace ksweep {
namespace {

std::string text_of_entry(const Cause& entry) {
  return fmt::format("{}{}{}", entry.allowed_magnitude.harm == Harm::read ? "stray read" : name_of(entry.symptom()),
                     entry.rule.empty() ? "" : " when ", fmt::join(texts_of(entry.rule, entry.space()), " and "));
}

}  // namespace

void compare_with_entries(const Investigator& investigator, const BackendRecord& backend,
                          const std::set<std::string>& undecided, EndRecord& end) {
  const std::string& label = backend.label;
  std::set<const KnownFault*> ignored;
  std::set<std::string> resembling;
  for (const auto& history : investigator.histories()) {
    if (history.has_begun) ignored.insert(history.ignored.begin(), history.ignored.end());
    for (const auto& cause : history.causes) {
      const auto& function = cause.space().function;
      if (cause.known == nullptr && cause.is_expected() && cause.count > 0) {
        end.known_failures += cause.count;
        resembling.insert(function);
      }
      if (undecided.contains(function) && cause.count > 0 && !cause.is_expected()) {
        end.undecided_failures += cause.count;
        continue;
      }
      if (cause.known == nullptr || !cause.known->excuses) continue;
      if (is_fixed(cause, history.causes)) {
        const auto& seen_on = cause.known->seen_on;
        if (!seen_on.empty() && std::ranges::count(seen_on, backend.kernels) == 0) continue;
        end.surprises.push_back(fmt::format("{}: unexpected pass: {} no longer has the {} that {} expects", label,
                                            function, text_of_entry(cause), cause.known->place));
      } else if (cause.is_expected()) {
        end.known_failures += cause.count;
      } else {
        const auto how =
            !cause.worsening.empty()
                ? cause.worsening
                : fmt::format("it fails {} of {}, where the entry has {:.2g}%", with_commas(cause.count),
                              counted(cause.count + cause.passed, "case"), 100 * cause.known->frequency.value_or(1));
        end.surprises.push_back(
            fmt::format("{}: {} is much worse than {} expects: {}", label, function, cause.known->place, how));
      }
    }
  }
  if (!ignored.empty()) {
    end.notes.push_back(fmt::format("{}: the baseline has {} for other {} than {}, which this run ignored", label,
                                    ignored.size() == 1 ? "1 entry" : with_commas(ignored.size()) + " entries",
                                    backend.kernels.empty() ? "devices" : "kernels",
                                    backend.kernels.empty() ? backend.device : backend.kernels));
  }
  if (!resembling.empty()) {
    constexpr size_t most_named = 8;
    end.notes.push_back(fmt::format(
        "{}: a few failures of {} match no entry of the baseline, but are taken for rare cases of its faults", label,
        short_list({resembling.begin(), resembling.end()}, most_named)));
  }
  if (!undecided.empty()) {
    end.notes.push_back(
        fmt::format("{}: the new failures of {} may be as old as the baseline; to tell, repeat them on the old build",
                    label, prose_list({undecided.begin(), undecided.end()}, "and")));
  }
}

}  // namespace ksweep

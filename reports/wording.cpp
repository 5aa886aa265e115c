#include "reports/wording.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>
#include <cmath>

#include "base/text.hpp"
#include "reports/application_wording.hpp"
#include "reports/compare/conclusions.hpp"
#include "reports/console.hpp"

namespace ksweep {
namespace {

template <class Predicate>
std::vector<size_t> backends_where(const FunctionSummary& function, Predicate holds) {
  std::vector<size_t> backends;
  for (size_t i = 0; i < function.backends.size(); ++i) {
    if (holds(function.backends[i])) backends.push_back(i);
  }
  return backends;
}

std::string factor_text(double factor) {
  return factor < 10 ? fmt::format("{:.2f}x", factor) : with_commas(std::llround(std::min(factor, 1e18))) + "x";
}

// One row for each function in which `phrase_of` says something.
template <class PhraseOf>
Table backend_table(const Summary& summary, const std::string& title, PhraseOf phrase_of) {
  Table table{{{title, Tone::strong}}};
  for (const auto& backend : summary.run.backends) table[0].push_back({backend.label, Tone::strong});
  for (const auto& function : summary.functions) {
    std::vector<Phrase> row{{function.name}};
    for (size_t i = 0; i < function.backends.size(); ++i) row.push_back(phrase_of(function, i));
    if (std::any_of(row.begin() + 1, row.end(), [](const Phrase& phrase) { return !phrase.text.empty(); }))
      table.push_back(std::move(row));
  }
  return table.size() > 1 ? table : Table{};
}

Phrase answers_remark(const Summary& summary) {
  const uint64_t agreed = summary.count(Agreement::agree);
  const uint64_t differed = summary.count(Agreement::differ);
  const uint64_t uncompared = summary.count(Agreement::uncompared);
  const uint64_t alone = summary.count(Agreement::alone);
  auto rest = uncompared > 0 ? fmt::format("; {} more could not be compared", with_commas(uncompared)) : "";
  if (alone > 0) rest += fmt::format("; no two computed {} more", with_commas(alone));
  if (differed > 0) {
    return {fmt::format("The backends differ on {} of the {} that several of them computed{}.", with_commas(differed),
                        counted(agreed + differed, "problem"), rest),
            Tone::bad};
  }
  if (std::ranges::any_of(summary.functions, &FunctionSummary::has_lost_coverage))
    return {fmt::format("Coverage was lost, and {} compared{}.",
                        counted(agreed, "problem") + (agreed == 1 ? " was" : " were"), rest),
            Tone::bad};
  if (agreed == 0) return {"No answers were compared.", Tone::caution};
  return {
      fmt::format("The backends agree on the {} that several of them computed{}.", counted(agreed, "problem"), rest),
      uncompared > 0 || alone > agreed ? Tone::caution : Tone::good};
}

bool is_partly_slower(const SpeedTally& speed) { return speed.is_regression() && speed.overall().pace != Pace::slower; }

// "b against a: faster in 3 functions, within noise in 1"
void add_speed_remarks(const Summary& summary, size_t backend, std::vector<Phrase>& remarks) {
  for (size_t reference = 0; reference < summary.run.backends.size(); ++reference) {
    std::array<uint64_t, pace_names.size()> functions{};
    uint64_t partly_slower = 0;
    bool is_modelled = false;
    for (const auto& function : summary.functions) {
      const SpeedTally& speed = function.backends[backend].speed;
      if (function.reference != reference || speed.count() == 0) continue;
      ++(is_partly_slower(speed) ? partly_slower : functions.at(static_cast<size_t>(speed.overall().pace)));
      is_modelled |= speed.overall().is_modelled;
    }
    std::vector<std::string> parts;
    for (const Pace pace : {Pace::faster, Pace::slower, Pace::within_noise, Pace::mixed_clocks, Pace::mixed_caches}) {
      const uint64_t count = functions.at(static_cast<size_t>(pace));
      if (count == 0) continue;
      parts.push_back(fmt::format(fmt::runtime(is_verdict(pace) ? "{} in {}" : "no verdict ({}) in {}"), name_of(pace),
                                  counted(count, "function")));
    }
    if (partly_slower > 0) parts.push_back("slower in some cases in " + counted(partly_slower, "function"));
    if (parts.empty()) continue;
    remarks.push_back({fmt::format("{} against {}{}: {}.", summary.label(backend), summary.label(reference),
                                   is_modelled ? " (both modelled)" : "", fmt::join(parts, ", "))});
  }
}

}  // namespace

std::vector<Phrase> complaints_of(const Summary& summary) {
  const EndRecord end = summary.judged_end();
  std::vector<Phrase> complaints;
  for (const auto* texts : {&end.errors, &end.surprises}) {
    for (const auto& text : *texts) complaints.push_back({text, Tone::bad});
  }
  return complaints;
}

std::vector<Phrase> remarks_of(const Summary& summary) {
  std::vector<Phrase> remarks;
  if (summary.end.known_failures > 0)
    remarks.push_back({fmt::format("The baseline expects {}.", counted(summary.end.known_failures, "failure"))});
  for (const auto& note : summary.end.notes) remarks.push_back({"Note: " + note + ".", Tone::caution});
  const Totals& totals = summary.end.totals;
  if (totals.executed() > 0 && !has_checked_values(totals))
    remarks.push_back({"The host checked no case.", Tone::caution});
  if (!summary.compares()) return remarks;
  remarks.push_back(answers_remark(summary));
  for (const auto& reason : reasons_to_rerun(summary)) remarks.push_back({"Note: " + reason + ".", Tone::caution});
  if (!summary.settings.is_required) {
    for (const auto& obstacle : summary.obstacles) remarks.push_back({"Note: " + obstacle + ".", Tone::caution});
  }
  for (size_t i = 0; i < summary.run.backends.size(); ++i) add_speed_remarks(summary, i, remarks);
  std::ranges::move(application_remarks(summary), std::back_inserter(remarks));
  return remarks;
}

Phrase answers_of(const FunctionSummary& function, const Summary& summary) {
  const auto ran = backends_where(function, [](const BackendTally& tally) { return tally.problems_run > 0; });
  if (ran.empty()) return {"none ran", Tone::faint};
  const auto count_of = [&](uint64_t count) { return count < function.problems ? with_commas(count) + " " : ""; };
  std::vector<std::string> parts;
  const bool is_lost = function.has_lost_coverage();
  if (is_lost) parts.emplace_back("lost coverage");
  for (const Agreement agreement : {Agreement::differ, Agreement::agree, Agreement::uncompared}) {
    if (is_lost && agreement == Agreement::agree) continue;
    if (const uint64_t count = function.count(agreement))
      parts.push_back(fmt::format("{}{}", count_of(count), name_of(agreement)));
  }
  const auto wrong = backends_where(function, [](const BackendTally& tally) { return tally.problems_wrong > 0; });
  if (!wrong.empty()) parts.push_back("wrong: " + labels_of(wrong, summary));
  const auto rest = backends_where(function, [](const BackendTally& tally) { return tally.problems_run == 0; });
  if (!rest.empty())
    parts.push_back(ran.size() > rest.size() ? "not on " + labels_of(rest, summary)
                                             : "only " + labels_of(ran, summary));
  for (const size_t backend : ran) {
    const uint64_t count = function.backends[backend].problems_run;
    if (count < function.problems)
      parts.push_back(fmt::format("{} ran {}", summary.label(backend), with_commas(count)));
  }
  if (parts.empty()) parts.emplace_back("no two computed it");
  for (const size_t backend : ran) {
    if (const uint64_t count = function.backends[backend].composed)
      parts.push_back(fmt::format("{} composed {}", summary.label(backend), with_commas(count)));
  }
  const Tone tone = is_lost || function.count(Agreement::differ) > 0 || !wrong.empty() ? Tone::bad
                    : function.count(Agreement::uncompared) > 0                        ? Tone::caution
                    : function.count(Agreement::agree) > 0                             ? Tone::good
                                                                                       : Tone::faint;
  return {fmt::format("{}", fmt::join(parts, "; ")), tone};
}

Phrase speed_phrase(const SpeedRatio& speed) {
  const std::string mark = speed.is_modelled ? " (modelled)" : "";
  if (speed.pace == Pace::within_noise)
    return {speed.is_modelled ? "equal" + mark : fmt::format("within noise ({:.2f}x)", speed.ratio)};
  if (!is_verdict(speed.pace))
    return {fmt::format("{:.3g}x the time ({})", speed.ratio, name_of(speed.pace)), Tone::faint};
  return {fmt::format("{} {}{}", factor_text(std::max(speed.ratio, 1 / speed.ratio)), name_of(speed.pace), mark),
          speed.pace == Pace::faster ? Tone::good : Tone::caution};
}

Phrase speed_of(const FunctionSummary& function, size_t backend) {
  const BackendTally& tally = function.backends[backend];
  const auto has_ratio = [](const BackendTally& other) { return other.speed.count() > 0; };
  if (tally.clock && !tally.has_native_time && tally.speed.count() == 0) return {"composed", Tone::faint};
  if (function.reference == backend && std::ranges::any_of(function.backends, has_ratio))
    return {tally.clock == Clock::modelled ? "reference (modelled)" : "reference", Tone::faint};
  if (tally.speed.count() == 0) return {};
  Phrase phrase = speed_phrase(tally.speed.overall());
  if (is_partly_slower(tally.speed))
    phrase.text = fmt::format("{} of {} too slow", with_commas(tally.speed.cases_over_limit()),
                              counted(tally.speed.count(), "case"));
  if (tally.speed.overall().is_composed) phrase.text += " (composed)";
  if (tally.speed.overall().is_throttled) phrase.text += " (throttled)";
  if (tally.speed.is_regression()) phrase.tone = Tone::bad;
  return phrase;
}

Phrase accuracy_of(const BackendTally& tally) {
  if (tally.totals[Status::pass] == 0) return {};
  return {tally.worst_error ? fmt::format("{:.2g}", *tally.worst_error) : "exact"};
}

Phrase status_phrase(const BackendTally& tally) {
  const Totals& totals = tally.totals;
  if (totals.all() == 0) return {};
  return {describe(totals) + (tally.composed > 0 ? fmt::format(" ({} composed)", with_commas(tally.composed)) : ""),
          totals.failures() > 0      ? Tone::bad
          : totals[Status::pass] > 0 ? Tone::good
                                     : Tone::faint};
}

Table answers_table(const Summary& summary) {
  if (!summary.compares()) {
    return backend_table(summary, "function", [](const FunctionSummary& function, size_t backend) {
      return status_phrase(function.backends[backend]);
    });
  }
  Table table{{{"function", Tone::strong}, {"problems", Tone::strong}, {"answers", Tone::strong}}};
  for (const auto& function : summary.functions)
    table.push_back({{function.name}, {with_commas(function.problems)}, answers_of(function, summary)});
  return table;
}

Table accuracy_table(const Summary& summary) {
  return backend_table(summary, "worst error (1 is the limit)", [](const FunctionSummary& function, size_t backend) {
    const auto is_inexact = [](const BackendTally& tally) { return tally.worst_error.has_value(); };
    return std::ranges::any_of(function.backends, is_inexact) ? accuracy_of(function.backends[backend]) : Phrase{};
  });
}

Table speed_table(const Summary& summary) { return backend_table(summary, "speed", speed_of); }

std::string traces_of(std::string_view backtrace, std::string_view printed) {
  std::string text;
  size_t number = 0;
  for (const auto frame : split(backtrace, '\n')) {
    if (!frame.empty()) text += fmt::format("#{} {}\n", number++, frame);
  }
  return std::string(trim(text.append(printed)));
}

std::string replay_line(const std::vector<std::string>& arguments) { return "ksweep " + shell_line(arguments); }

std::string replay_prefix(const Summary& summary, size_t backend) {
  const BackendRecord& record = summary.run.backends[backend];
  const Origin& origin = summary.settings.origins[backend];
  // In the order of the run's own commands.
  std::vector<std::string> arguments{"run", "-b", record.spec.empty() ? record.label : record.spec};
  const auto copy_with_value = [&](const std::string& flag) {
    for (auto word = origin.command.begin(); word != origin.command.end(); ++word) {
      if (word->starts_with(flag + "=")) arguments.push_back(*word);
      if (*word == flag && word + 1 != origin.command.end()) arguments.insert(arguments.end(), word, word + 2);
    }
  };
  copy_with_value("--family");
  if (origin.seed != 1) arguments.insert(arguments.end(), {"--seed", fmt::to_string(origin.seed)});
  copy_with_value("--timeout");
  for (const char* flag : {"--strict", "--time", "--estimate", "--cold"}) {
    if (std::ranges::count(origin.command, flag) > 0) arguments.emplace_back(flag);
  }
  for (const char* flag : {"--time-limit", "--callers", "--launcher"}) copy_with_value(flag);
  return replay_line(arguments);
}

std::string printable(std::string_view text) {
  if (std::ranges::all_of(text, [](unsigned char letter) { return letter >= ' ' && letter <= '~'; }))
    return std::string(text);
  using boost::locale::conv::utf_to_utf;
  auto letters = utf_to_utf<char32_t>(text.data(), text.data() + text.size());
  const auto is_forbidden = [](char32_t letter) {
    return (letter < ' ' && letter != '\t' && letter != '\n') || letter == U'\xFFFE' || letter == U'\xFFFF';
  };
  std::ranges::replace_if(letters, is_forbidden, U'?');
  return utf_to_utf<char>(letters);
}

}  // namespace ksweep

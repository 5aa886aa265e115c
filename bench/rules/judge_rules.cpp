// judge_rules FINDINGS.jsonl FRESH.jsonl: holds the rules of one run's findings against the cases of another run, and
// prints a line for each finding. Of the conditions of a call, only the interface may differ from its default.
#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/erase.hpp>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>
#include <regex>

#include "base/text.hpp"
#include "base/usage_error.hpp"
#include "findings/known_faults.hpp"

namespace ksweep {
namespace {

using Json = nlohmann::json;

struct Tally {
  double failed = 0;
  double all = 0;

  void add(bool fails) {
    failed += fails ? 1 : 0;
    ++all;
  }
  double share() const { return failed / std::max(1.0, all); }
};

// The catalogue lacks a backend's options, so the interface is kept beside a case and a rule, as text.
struct JudgedCase {
  Point point;
  std::string interface;
};

struct JudgedRule {
  Rule rule{};
  std::string interfaces{};  // as in "interface is not fortran or cblas"; empty for all

  int64_t broken_by(const JudgedCase& one) const {
    const auto words = boost::erase_all_copy(interfaces, ",");
    const bool is_named = std::ranges::count(split(words, ' '), one.interface) > 0;
    const bool is_other = !interfaces.empty() && is_named == interfaces.starts_with("interface is not ");
    return std::ranges::count_if(rule, [&](const Condition& own) { return !own.holds(one.point); }) +
           (is_other ? 1 : 0);
  }
};

struct JudgedFinding {
  std::string function;
  std::string cause;
  Point smallest;
  bool is_access;
  std::vector<JudgedRule> rules{};
  double share = 0;  // as claimed; 0 for "some inputs"
  Tally inside{};
  Tally outside{};
  Tally beside{};  // outside, but for one condition

  bool misses_by(int64_t conditions, const JudgedCase& one) const {
    return std::ranges::any_of(rules, [&](const JudgedRule& rule) { return rule.broken_by(one) == conditions; });
  }
  // As docs/findings.md says, a rule is not about cases that would hide any fault, or that have no guard on that side.
  bool is_about(const Point& point) const {
    for (size_t i = 0; i < point.values().size(); ++i) {
      const bool has_other_guard = is_access && point.options()[i].role == Role::guard && point[i] != smallest[i];
      if (has_other_guard || hides_faults(smallest, i, point[i])) return false;
    }
    return true;
  }
  bool is_right_inside() const {
    if (share == 1) return inside.share() >= 0.95 || inside.all == 0;
    if (share == 0) return inside.failed > 0 || inside.all < 100;
    const double expected = share * inside.all;
    const double chance = 3 * std::sqrt(expected);
    return inside.failed <= 2 * expected + chance + 1 && inside.failed >= expected / 2 - chance;
  }
  bool is_right() const { return is_right_inside() && outside.share() <= 0.05 && beside.share() <= 0.05; }
};

const OfferedFunctions& offering() {
  static const OfferedFunctions catalogue;
  return catalogue;
}

// Nothing if the case has another option of the backend's.
std::optional<JudgedCase> case_in(const Json& record) try {
  static const std::regex interface_flag(" --interface (\\S+)");
  const auto text = boost::erase_first_copy(record["case"].get<std::string>(), " --calling once");
  const Case subject = case_from({std::regex_replace(text, interface_flag, "")}, offering().names());
  const Function& function = *offering().entry_of(*subject.space).function;
  const auto point = Point::of(function, subject);
  if (!point) return std::nullopt;
  std::smatch named;
  if (std::regex_search(text, named, interface_flag)) return JudgedCase{*point, named[1]};
  return JudgedCase{*point, function.group == "solvers" ? "fortran" : "cblas"};
} catch (const UsageError&) {
  return std::nullopt;
}

template <class Take>
void each_record(const char* path, std::string_view type, Take take) {
  std::ifstream file(path);
  const auto start = fmt::format(R"({{"type":"{}")", type);
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with(start)) take(Json::parse(line));
  }
}

std::optional<JudgedFinding> finding_in(const Json& record) try {
  const auto smallest = case_in(record);
  const auto cause = record["cause"].get<std::string>();
  // A sweep cannot give a case a new process, or the calls that it needs before it.
  const bool needs_state = cause.find("first use") != std::string::npos || cause.find("earlier") != std::string::npos;
  if (!smallest || needs_state || !record.contains("rules")) return std::nullopt;
  JudgedFinding finding{record["function"], cause, smallest->point,
                        record["reason"].get<std::string>().starts_with("SIGSEGV on a")};
  for (const auto& stated : record["rules"]) {
    JudgedRule& own = finding.rules.emplace_back();
    for (const auto& text : stated["when"].get<std::vector<std::string>>()) {
      if (text.starts_with("interface ")) {
        own.interfaces = text;
      } else {
        own.rule.push_back(Condition::parse(smallest->point.function().space, text));
      }
    }
    finding.share = stated.value("share", 0.0);
  }
  return finding;
} catch (const UsageError&) {
  return std::nullopt;
}

void judge(const char* findings_path, const char* fresh_path) {
  std::map<std::string, std::vector<JudgedFinding>> findings;
  each_record(findings_path, "finding", [&](const Json& record) {
    if (auto finding = finding_in(record)) return findings[finding->function].push_back(std::move(*finding));
    fmt::print("unmeasured {}: {}\n", record["function"].get<std::string>(), record["cause"].get<std::string>());
  });
  each_record(fresh_path, "case", [&](const Json& record) {
    const auto own = findings.find(record["function"].get<std::string>());
    const Status status = status_named(record["status"].get<std::string>()).value();
    const auto fresh = own != findings.end() && is_executed(status) ? case_in(record) : std::nullopt;
    if (!fresh) return;
    const bool fails = is_failure(status);
    const auto includes = [&](const JudgedFinding& finding) { return finding.misses_by(0, *fresh); };
    for (auto& finding : own->second) {
      if (!finding.is_about(fresh->point)) continue;
      if (includes(finding)) {
        finding.inside.add(fails);
      } else if (std::ranges::none_of(own->second, includes)) {
        finding.outside.add(fails);
        if (finding.misses_by(1, *fresh)) finding.beside.add(fails);
      }
    }
  });
  for (const auto& [function, own] : findings) {
    for (const auto& one : own) {
      fmt::print("{} {}: {} [failed: inside {}/{}, outside {}/{}, beside {}/{}]\n",
                 one.inside.all == 0 && one.is_right() ? "unmeasured"
                 : one.is_right()                      ? "right"
                                                       : "WRONG",
                 function, one.cause, one.inside.failed, one.inside.all, one.outside.failed, one.outside.all,
                 one.beside.failed, one.beside.all);
    }
  }
}

}  // namespace
}  // namespace ksweep

int main(int count, char** arguments) try {
  if (count != 3) throw std::invalid_argument("usage: judge_rules FINDINGS.jsonl FRESH.jsonl");
  ksweep::judge(arguments[1], arguments[2]);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}

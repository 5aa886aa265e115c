// judge_rules FINDINGS.jsonl FRESH.jsonl: holds the rules of one run's findings against the cases of another run, and
// prints a line for each finding. Only cases under the default conditions count.
#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/erase.hpp>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>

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

struct JudgedFinding {
  std::string function;
  std::string cause;
  Point smallest;
  bool is_access;
  std::vector<Rule> rules{};
  double share = 0;  // as claimed; 0 for "some inputs"
  Tally inside{};
  Tally outside{};
  Tally beside{};  // outside, but for one condition

  bool includes(const Point& point) const {
    return std::ranges::any_of(rules, [&](const Rule& rule) { return holds(rule, point); });
  }
  bool nearly_includes(const Point& point) const {
    return std::ranges::any_of(rules, [&](const Rule& rule) {
      return std::ranges::count_if(rule, [&](const Condition& condition) { return !condition.holds(point); }) == 1;
    });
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

// Nothing if the case has an option of the backend's, which the catalogue lacks.
std::optional<Point> point_in(const Json& record) try {
  const auto text = boost::erase_first_copy(record["case"].get<std::string>(), " --calling once");
  const Case subject = case_from({text}, offering().names());
  return Point::of(*offering().entry_of(*subject.space).function, subject);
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
  const auto smallest = point_in(record);
  const auto cause = record["cause"].get<std::string>();
  // A sweep cannot give a case a new process, or the calls that it needs before it.
  const bool needs_state = cause.find("first use") != std::string::npos || cause.find("earlier") != std::string::npos;
  if (!smallest || needs_state || !record.contains("rules")) return std::nullopt;
  JudgedFinding finding{record["function"], cause, *smallest,
                        record["reason"].get<std::string>().starts_with("SIGSEGV on a")};
  for (const auto& stated : record["rules"]) {
    Rule& rule = finding.rules.emplace_back();
    for (const auto& text : stated["when"])
      rule.push_back(Condition::parse(smallest->function().space, text.get<std::string>()));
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
    const auto point = own != findings.end() && is_executed(status) ? point_in(record) : std::nullopt;
    if (!point) return;
    const bool fails = is_failure(status);
    const auto includes = [&](const JudgedFinding& finding) { return finding.includes(*point); };
    for (auto& finding : own->second) {
      if (!finding.is_about(*point)) continue;
      if (includes(finding)) {
        finding.inside.add(fails);
      } else if (std::ranges::none_of(own->second, includes)) {
        finding.outside.add(fails);
        if (finding.nearly_includes(*point)) finding.beside.add(fails);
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

// Results files that say exactly what a test needs, with only the fields that every file must have.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"
#include "support/program.hpp"

namespace ksweep::test {

class ResultsText {
 public:
  explicit ResultsText(std::string label, int seed = 1) : label_(std::move(label)), seed_(seed) {}

  // `fields` are further members, as in "seconds":1.
  ResultsText& add(const std::string& text, const std::string& status = "pass", const std::string& fields = "") {
    cases_ += fmt::format(
        R"({{"type":"case","backend":"{}","index":{},"function":"{}","case":"--function {}","status":"{}"{}{}}})"
        "\n",
        label_, count_++, text.substr(0, text.find(' ')), text, status, fields.empty() ? "" : ",", fields);
    ++totals_[status];
    return *this;
  }

  // A case of sdot for each time, with N = 1, 2, ...
  ResultsText& add_times(const std::vector<double>& times, double spread = 0.01, const char* clock = "measured") {
    for (const double seconds : times) {
      add(fmt::format("sdot --N {}", count_ + 1), "pass",
          fmt::format(R"("seconds":{},"clock":"{}","spread":{})", seconds, clock, spread));
    }
    return *this;
  }

  std::string unfinished() const {
    return fmt::format(R"({{"type":"run","format":1,"version":"0","seed":{},"backends":[{{"label":"{}"}}]}})"
                       "\n{}",
                       seed_, label_, cases_);
  }

  std::string whole() const {
    std::vector<std::string> totals;
    for (const auto& [status, count] : totals_) totals.push_back(fmt::format(R"("{}":{})", status, count));
    return unfinished() + fmt::format(R"({{"type":"end","totals":{{{}}}}})"
                                      "\n",
                                      fmt::join(totals, ","));
  }

 private:
  std::string label_;
  int seed_;
  std::string cases_;
  size_t count_ = 0;
  std::map<std::string, size_t> totals_;
};

inline Result compare(const std::vector<ResultsText>& runs, const std::string& flags = "") {
  const Folder folder;
  std::string names;
  for (size_t i = 0; i < runs.size(); ++i) {
    folder.write(fmt::format("{}.jsonl", i), runs[i].whole());
    names += fmt::format(" {}.jsonl", i);
  }
  return folder.ksweep("compare " + flags + names);
}

// " -b PATH:SETTINGS" for a plugin that only tests load.
inline std::string test_backend(const std::string& plugin, const std::string& settings = "") {
  return " -b " + shell_quote(build_path("tests/" + plugin + ".so").string() + ":" + settings);
}

}  // namespace ksweep::test

#define CHECK_LACKS(text, part) CHECK_MESSAGE(std::string(text).find(part) == std::string::npos, std::string(text))

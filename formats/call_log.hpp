// The calls that a library has logged, as cases: each distinct one once, with its --calls.
#pragma once

#include <deque>
#include <functional>
#include <span>
#include <unordered_map>

#include "space/option.hpp"
#include "space/suite.hpp"

namespace ksweep {

struct LoggedCall {
  const OptionSpace* function = nullptr;
  std::string text{};  // a case line
  uint64_t count = 1;
};

// Register one of these for a kind of line in another program's log.
struct LogFormat {
  // The word by which such a line is known, as in "rocblas-bench".
  std::string_view marker;
  // Takes the line, and the part of it after the marker. Throws UsageError, with a cause that can follow "since".
  LoggedCall (*read)(std::string_view line, std::string_view rest);
};

// For `read`: a legal call that no case can express.
[[noreturn]] void refuse_call(std::string_view what);
// For `read`: a command's words, up to any redirection or pipe.
std::vector<std::string> command_words(std::string_view rest);

class CallLog {
 public:
  // Returns false if the line has none of the formats. It may start with a count, as `uniq -c` puts it, and must
  // outlive this.
  bool take(std::string_view line, const std::string& place, std::span<const LogFormat> formats);
  // Adds what `read` returns. If it throws UsageError, the call is left out, and counted under that cause.
  void take(const std::string& place, const std::function<LoggedCall()>& read) { add(place, read); }

  bool is_empty() const { return entries_.empty(); }
  bool has_cases() const;
  void for_each_case(const std::function<void(WalkText&)>& take) const;
  // Says on standard error what was left out.
  void report_omissions() const;
  // The legal calls among those.
  UnreplayedCalls unreplayed() const;

 private:
  struct Entry {
    LoggedCall call;  // with no function, its text is why it was left out
    std::string place;
  };
  struct Repeat {
    Entry* entry;
    uint64_t count;
  };

  Repeat add(const std::string& place, const std::function<LoggedCall()>& read, uint64_t times = 1);

  std::deque<Entry> entries_;
  std::unordered_map<std::string_view, Entry*> by_text_;
  std::unordered_map<std::string_view, Repeat> by_line_;  // a log is mostly repeats
};

}  // namespace ksweep

#include "tools/record/replay_list.hpp"

#include <fmt/format.h>

#include <map>

#include "base/text.hpp"
#include "base/usage_error.hpp"
#include "formats/unreplayed_note.hpp"
#include "function/catalogue.hpp"
#include "function/problem.hpp"

namespace ksweep {
namespace {

struct LeftOutRoutine {
  uint64_t calls = 0;
  uint64_t nanoseconds = 0;
  bool has_time = true;
};

// `illegal` is a case that runs as `invalid`, and so names the rule that it breaks.
enum class Reading { legal, illegal, no_case };

// Takes "--function", a name, and then options and their values in turn.
Reading read_recorded_case(const std::vector<std::string_view>& words) try {
  const Function* found = standard_function(words[1]);
  if (found == nullptr) return Reading::no_case;
  const Function& function = *found;
  Case subject{&function.space};
  for (size_t i = 2; i + 1 < words.size(); i += 2) {
    const auto option = function.space.find_settable(words[i].substr(2));
    if (!option) return Reading::no_case;
    subject.set(*option, parse_value(function.space.options[*option], words[i + 1]));
  }
  Problem problem;
  problem.resolve(function, subject);
  return problem.broken_rule().empty() ? Reading::legal : Reading::illegal;
} catch (const UsageError&) {
  return Reading::no_case;
}

}  // namespace

ReplayList::ReplayList(const Recording& recorded) {
  using recording::Seen;
  std::map<std::string, LeftOutRoutine> left_out;
  uint64_t nanoseconds = 0;
  for (const Recording::Call& call : recorded.calls) {
    nanoseconds += call.nanoseconds;
    std::string_view routine = call.line;
    if (call.seen == Seen::arguments) {
      const bool is_comment = call.line.starts_with('#');
      const auto line = std::string_view(call.line).substr(is_comment ? 2 : 0);
      const auto words = split(line, ' ');
      const Reading reading = is_comment ? Reading::no_case : read_recorded_case(words);
      lines += fmt::format("{}{} --calls {}\n", reading == Reading::no_case ? "# " : "", line, call.count);
      if (reading == Reading::legal) {
        calls += call.count;
        ++distinct_calls;
        continue;
      }
      routine = words.at(1);
    }
    LeftOutRoutine& left = left_out[std::string(routine)];
    left.calls += call.count;
    left.nanoseconds += call.nanoseconds;
    // A call in which the program ended has no time.
    left.has_time &= call.seen != Seen::device_call && call.nanoseconds > 0;
  }
  if (recorded.lost_calls > 0) left_out["uncounted routines"] = {recorded.lost_calls, 0, false};
  if (recorded.unwatched_libraries > 0) left_out["an unwatched library"] = {0, 0, false};
  for (const auto& [routine, left] : left_out) {
    std::optional<double> share;
    if (left.has_time) share = static_cast<double>(left.nanoseconds) / static_cast<double>(nanoseconds);
    const std::string note = unreplayed_note(routine, left.calls, share);
    read_unreplayed_note(note, "", unreplayed);
    notes += note + '\n';
  }
}

}  // namespace ksweep

#include "findings/call_stack.hpp"

#include <algorithm>
#include <unordered_map>

#include "base/text.hpp"
#include "function/catalogue.hpp"

namespace ksweep {

const std::vector<std::string>& routines_in(const Outcome& outcome) {
  static std::unordered_map<std::string, std::vector<std::string>> known;  // a sweep meets few backtraces, often
  const auto [entry, is_new] = known.try_emplace(outcome.backtrace);
  auto& routines = entry->second;
  for (const auto frame : is_new ? split(outcome.backtrace, '\n') : std::vector<std::string_view>{}) {
    for (const auto word : split(frame.substr(0, frame.find_first_of("+( ")), '_')) {
      const auto is_named = [&](const Function& function) { return function.space.function == word; };
      if (std::ranges::any_of(catalogue_outlines(), is_named) && std::ranges::count(routines, word) == 0)
        routines.emplace_back(word);
    }
  }
  return routines;
}

// Any fault can end in the C library's abort or free. One in its memcpy belongs to the caller.
std::string instruction_of(const Outcome& outcome) {
  if (outcome.symptom != Symptom::crash) return "";
  for (const auto frame : split(outcome.backtrace, '\n')) {
    const auto address = frame.substr(std::min(frame.size(), frame.rfind('(')));
    if (!address.starts_with("(libc.") && !address.starts_with("(libc-") && !address.starts_with("(ksweep"))
      return std::string(address);
    if (outcome.ends_worker()) break;
  }
  return "";
}

bool are_in_two_routines(const Outcome& one, const Outcome& other) {
  return !one.operand.empty() && !other.operand.empty() && !routines_in(one).empty() && !routines_in(other).empty() &&
         routines_in(one)[0] != routines_in(other)[0];
}

bool are_at_one_place(const Outcome& one, const Outcome& other) {
  return one.symptom == other.symptom && one.operand == other.operand && !are_in_two_routines(one, other) &&
         (!one.ends_worker() || one.backtrace.empty() == other.backtrace.empty());
}

}  // namespace ksweep

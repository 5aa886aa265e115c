// The reports of ASan, UBSan and their kin, for a library that was built with one.
#include <algorithm>
#include <cctype>

#include "base/text.hpp"
#include "protocol/printed.hpp"

namespace ksweep {
namespace {

// "==7==ERROR: AddressSanitizer: heap-buffer-overflow on address 0x60 at pc 0x7f" is cut off before its addresses,
// which differ from run to run. UBSan writes "dot.c:12:5: runtime error: signed integer overflow: ...".
std::optional<std::string> error_in(std::string_view line) {
  for (const std::string_view level : {"ERROR: ", "WARNING: "}) {
    const size_t at = line.find(level);
    if (at == std::string_view::npos) continue;
    const auto error = line.substr(at + level.size());
    if (!error.substr(0, error.find(' ')).ends_with("Sanitizer:")) continue;
    return std::string(error.substr(0, std::min({error.find(" on "), error.find(" ("), error.find(": 0x")})));
  }
  constexpr std::string_view mark = ": runtime error: ";
  const size_t at = line.find(mark);
  if (at == std::string_view::npos || at == 0) return std::nullopt;
  const auto end_of_place = static_cast<unsigned char>(line[at - 1]);
  if (std::isdigit(end_of_place) == 0 && end_of_place != ')' && end_of_place != '>') return std::nullopt;
  return "UndefinedBehaviorSanitizer: " + std::string(line.substr(at + mark.size()));
}

std::optional<Outcome> sanitizer_report(std::string_view printed) {
  for (auto rest = printed; !rest.empty();) {
    const auto line = rest.substr(0, rest.find('\n'));
    if (const auto error = error_in(line)) {
      auto outcome = Outcome::failure(Symptom::crash, error->substr(0, longest_excerpt));
      outcome.printed = trim(rest.substr(0, longest_excerpt));
      return outcome;
    }
    rest.remove_prefix(std::min(rest.size(), line.size() + 1));
  }
  return std::nullopt;
}

const Registered<ReportReader> sanitizer_entry(0, {.find = sanitizer_report});

}  // namespace
}  // namespace ksweep

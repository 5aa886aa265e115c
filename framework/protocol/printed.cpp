#include "protocol/printed.hpp"

#include <unistd.h>

#include <algorithm>
#include <cctype>

#include "base/text.hpp"

namespace ksweep {
namespace {

constexpr size_t most_kept_bytes = 2000;

// "==7==ERROR: AddressSanitizer: heap-buffer-overflow on address 0x60 at pc 0x7f" is told as far as its addresses,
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

}  // namespace

std::string read_printed(int file) {
  std::string text(std::max<off_t>(0, lseek(file, 0, SEEK_CUR)), '\0');
  if (!text.empty()) text.resize(std::max<ssize_t>(0, pread(file, text.data(), text.size(), 0)));
  return text;
}

std::optional<Outcome> sanitizer_report(std::string_view printed) {
  for (auto rest = printed; !rest.empty();) {
    const auto line = rest.substr(0, rest.find('\n'));
    if (const auto error = error_in(line)) {
      auto outcome = Outcome::failure(Symptom::crash, error->substr(0, most_kept_bytes));
      outcome.printed = trim(rest.substr(0, most_kept_bytes));
      return outcome;
    }
    rest.remove_prefix(std::min(rest.size(), line.size() + 1));
  }
  return std::nullopt;
}

std::string excerpt_of(std::string_view printed) {
  if (auto report = sanitizer_report(printed)) return std::move(report->printed);
  return std::string(trim(printed.substr(printed.size() - std::min(printed.size(), most_kept_bytes))));
}

std::string after_printing(std::string_view printed) {
  const auto excerpt = excerpt_of(printed);
  return excerpt.empty() ? "" : ", after printing: " + excerpt;
}

}  // namespace ksweep

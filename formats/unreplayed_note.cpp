#include "formats/unreplayed_note.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/text.hpp"
#include "base/usage_error.hpp"

namespace ksweep {
namespace {

constexpr std::string_view note_start = "# not replayed:";
constexpr std::string_view unknown_time = "time unknown";

template <class Number>
std::optional<Number> number_before(std::string_view text, std::string_view unit) {
  Number number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  const bool is_whole = error == std::errc() && trim({end, text.end()}).starts_with(unit);
  return is_whole && number >= 0 ? std::optional(number) : std::nullopt;
}

}  // namespace

std::string unreplayed_note(std::string_view routine, uint64_t calls, std::optional<double> time_share) {
  return fmt::format("{} {}, {} call{}, {}", note_start, routine, calls, calls == 1 ? "" : "s",
                     time_share ? fmt::format("{:.3f}% of the time", *time_share * 100) : std::string(unknown_time));
}

void read_unreplayed_note(std::string_view comment, const std::string& place, UnreplayedCalls& calls) {
  std::string text(comment);
  constexpr std::string_view no_break_space = "\xC2\xA0";  // as in text pasted from a web page
  for (size_t at = 0; (at = text.find(no_break_space, at)) != std::string::npos;)
    text.replace(at, no_break_space.size(), " ");
  if (!text.starts_with(note_start)) return;
  auto parts = split(std::string_view(text).substr(note_start.size()), ',');
  parts.resize(3);
  const auto count = number_before<uint64_t>(parts[1], "call");
  const auto percent = parts[2] == unknown_time ? 100 : number_before<double>(parts[2], "%");
  if (parts[0].empty() || !count || !percent)
    throw UsageError(place, fmt::format("expected a note like '{}'", unreplayed_note("dlasd4_", 3, 0.004)));
  calls.counts[std::string(parts[0])] += *count;
  calls.time_share = std::min(1.0, calls.time_share + *percent / 100);
}

}  // namespace ksweep

#include "protocol/printed.hpp"

#include <unistd.h>

#include <algorithm>

#include "base/text.hpp"

namespace ksweep {

std::string read_printed(int file) {
  std::string text(std::max<off_t>(0, lseek(file, 0, SEEK_CUR)), '\0');
  if (!text.empty()) text.resize(std::max<ssize_t>(0, pread(file, text.data(), text.size(), 0)));
  return text;
}

std::optional<Outcome> reported_error(std::string_view printed, bool has_passed) {
  for (const auto& reader : Registered<ReportReader>::all()) {
    if (reader.only_if_passed && !has_passed) continue;
    if (auto report = reader.find(printed)) return report;
  }
  return std::nullopt;
}

std::string excerpt_of(std::string_view printed) {
  if (auto report = reported_error(printed)) return std::move(report->printed);
  return std::string(trim(printed.substr(printed.size() - std::min(printed.size(), longest_excerpt))));
}

std::string after_printing(std::string_view printed) {
  const auto excerpt = excerpt_of(printed);
  return excerpt.empty() ? "" : ", after printing: " + excerpt;
}

}  // namespace ksweep

#include "formats/case_lines.hpp"

#include <fmt/format.h>

#include <iostream>

#include "formats/rocblas_log.hpp"
#include "formats/text_file.hpp"
#include "space/text.hpp"
#include "space/usage_error.hpp"

namespace ksweep {
namespace {

bool frames_a_ktest_report(std::string_view line) {
  return line == "Failed cases:" || line == "All tests passed" || line.starts_with("-----") ||
         line.starts_with("Total number of failed cases:");
}

void check_format(std::string_view line, const std::string& place) {
  if (!line.starts_with(calls_heading)) return;
  const auto format = split(line.substr(calls_heading.size()), ' ')[0];
  if (format == fmt::to_string(calls_format)) return;
  throw UsageError(place, fmt::format("the file has format {}, and this ksweep reads format {}", format, calls_format));
}

}  // namespace

Suite read_case_lines(const std::string& path) {
  const std::string text = read_text_file(path);
  const std::string name = path == "-" ? "standard input" : path;
  Suite suite;
  RocblasLog log;
  size_t number = 0;
  for (const auto line : split(text, '\n')) {
    const auto place = fmt::format("{}:{}", name, ++number);
    if (frames_a_ktest_report(line) || log.count_again(line)) continue;
    check_format(line, place);
    std::vector<std::string> words;
    try {
      words = shell_words(line);
    } catch (const UsageError& error) {
      throw UsageError(place, error.what());
    }
    if (words.empty() || log.take(line, words, place)) continue;
    if (suite.emplace_back(parse_case_words(words, place)).functions.empty())
      throw UsageError(place, "the case has no --function");
  }
  log.append_cases(suite);
  for (const auto& omission : log.omissions()) std::cerr << "ksweep: " << omission << '\n';
  if (suite.empty()) throw UsageError(name, "there are no cases");
  return suite;
}

}  // namespace ksweep

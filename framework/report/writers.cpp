#include "report/writers.hpp"

#include <fmt/format.h>

#include <array>

#include "report/ktest_report.hpp"
#include "results/results_writer.hpp"
#include "space/text.hpp"
#include "space/usage_error.hpp"

namespace ksweep {
namespace {

struct Format {
  std::string_view extension;
  std::unique_ptr<Sink> (*make)(const std::filesystem::path&);
};

constexpr std::array formats{
    Format{".jsonl", make_results_writer},
    Format{".dat", make_ktest_report},
};

bool is_same_file(const std::filesystem::path& left, const std::filesystem::path& right) {
  std::error_code absent;
  return equivalent(left, right, absent) ||
         weakly_canonical(absolute(left), absent) == weakly_canonical(absolute(right), absent);
}

}  // namespace

void check_distinct(const std::vector<std::string>& outputs, const std::vector<std::string>& inputs) {
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (outputs[i].empty()) throw UsageError("an output file has no name");
    for (const auto& input : inputs) {
      if (is_same_file(outputs[i], input))
        throw UsageError(fmt::format("{} is an input, and would be overwritten", outputs[i]));
    }
    for (size_t j = 0; j < i; ++j) {
      if (is_same_file(outputs[i], outputs[j]))
        throw UsageError(fmt::format("{} is named as an output twice", outputs[i]));
    }
  }
}

std::unique_ptr<Sink> make_writer(const std::filesystem::path& path) {
  const auto extension = lower_case(path.extension().string());
  std::vector<std::string> known;
  for (const auto& format : formats) {
    if (format.extension == extension) return format.make(path);
    known.emplace_back(format.extension);
  }
  throw UsageError("--out " + path.string(), unknown_name("format", extension, known));
}

}  // namespace ksweep

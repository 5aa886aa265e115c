#include "reports/csv_report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/text.hpp"
#include "reports/compare/case_text.hpp"
#include "reports/compare/spool.hpp"
#include "reports/csv_cell.hpp"
#include "reports/wording.hpp"

namespace ksweep {
namespace {

std::string number_cell(double number) {
  return std::isfinite(number) ? fmt::to_string(number) : std::isnan(number) ? "" : csv_cell(fmt::to_string(number));
}

using Cells = std::vector<std::string>;

const Cells leading_columns{"backend", "index", "function"};
const Cells result_columns{"status", "error",         "digest", "seconds", "clock",
                           "spread", "first_seconds", "gflops", "gbps"};
const Cells comparison_columns{"answers", "wrong", "time_ratio", "speed"};
const Cells closing_columns{"reason", "composed", "library", "fallback"};

Cells result_cells(const Outcome& outcome) {
  const Timing timing = outcome.timing.value_or(Timing{});
  const auto when = [](bool applies, double number) { return applies ? number_cell(number) : ""; };
  return {std::string(name_of(outcome.status)), when(outcome.error.has_value(), outcome.error.value_or(0)),
          // The prefix keeps a digest such as 123e456 from being read as a number.
          outcome.digest ? fmt::format("0x{:016x}", *outcome.digest) : "",
          when(outcome.timing.has_value(), timing.seconds),
          !outcome.timing                   ? ""
          : timing.clock == Clock::measured ? "measured"
                                            : "modelled",
          when(timing.samples > 0, timing.spread), when(timing.samples > 0, timing.first_seconds),
          when(timing.operations > 0, timing.operations / timing.seconds / 1e9),
          when(timing.bytes > 0, timing.bytes / timing.seconds / 1e9)};
}

Cells comparison_cells(const JoinedProblem& problem, const Entry& entry) {
  return {std::string(is_executed(entry.outcome->status) ? name_of(problem.agreement) : ""),
          entry.is_wrong ? "true" : "", entry.speed ? number_cell(entry.speed->ratio) : "",
          std::string(entry.speed ? name_of(entry.speed->pace) : "")};
}

class CsvReport : public Report {
 public:
  using Report::Report;

  // Which options there are is known only at the end. Until then a row is kept as parts that each end in a zero byte:
  // the cells before the options, those after them, and the name and cell of each option that it sets.
  void add_problem(const JoinedProblem& problem) override {
    if (metric_places_.empty()) take_backends();
    for (const Entry& entry : problem.entries) {
      row_.clear();
      const auto out = std::back_inserter(row_);
      fmt::format_to(out, "{},{},{}{}{}", csv_cell(summary().label(entry.backend)), entry.index,
                     csv_cell(problem.function), '\0', fmt::join(result_cells(*entry.outcome), ","));
      if (summary().compares()) fmt::format_to(out, ",{}", fmt::join(comparison_cells(problem, entry), ","));
      const auto& metrics = entry.outcome->metrics;
      for (const size_t place : metric_places_[entry.backend])
        row_ += ',' + (place < metrics.size() ? number_cell(metrics[place]) : "");
      row_ += ',' + csv_cell(entry.outcome->reason) + ',' + csv_cell(entry.outcome->composed) +
              backend_cells_[entry.backend] + '\0';
      add_options(entry);
      constexpr uint64_t rows_in_a_bucket = 16384;
      spool_.add({entry.backend, entry.index / rows_in_a_bucket}, entry.index, row_);
    }
  }

 private:
  using FirstUse = std::tuple<uint64_t, size_t, size_t>;  // index, backend, and place in the case

  void take_backends() {
    for (const auto& backend : summary().run.backends) {
      for (const auto& name : backend.metrics) {
        if (std::ranges::count(metrics_, name) == 0) metrics_.push_back(name);
      }
    }
    for (const auto& backend : summary().run.backends) {
      backend_cells_.push_back(',' + csv_cell(backend.library) + ',' + csv_cell(backend.fallback));
      auto& places = metric_places_.emplace_back();
      for (const auto& name : metrics_)
        places.push_back(std::ranges::find(backend.metrics, name) - backend.metrics.begin());
    }
  }

  void add_options(const Entry& entry) {
    size_t place = 0;
    for (const auto& [given, value] : options_in_text(entry.text)) {
      const FirstUse use{entry.index, entry.backend, place++};
      const auto option = options_.try_emplace(printable(given), use).first;
      option->second = std::min(option->second, use);
      row_.append(option->first).append(1, '\0').append(csv_cell(value)).append(1, '\0');
    }
  }

  // An option or a metric that has another column's name gets a prefix.
  Cells headings(const Cells& options) const {
    Cells results = result_columns;
    if (summary().compares()) results.insert(results.end(), comparison_columns.begin(), comparison_columns.end());
    Cells all = leading_columns;
    const auto add = [&](const std::string& prefix, const std::string& name) {
      const bool is_taken = std::ranges::count(all, name) + std::ranges::count(results, name) +
                                std::ranges::count(closing_columns, name) >
                            0;
      all.push_back(csv_cell(is_taken ? prefix + name : name));
    };
    for (const auto& name : options) add("option_", name);
    all.insert(all.end(), results.begin(), results.end());
    for (const auto& name : metrics_) add("metric_", name);
    all.insert(all.end(), closing_columns.begin(), closing_columns.end());
    return all;
  }

  void write(OutputFile& file) override {
    Cells options;
    for (const auto& option : options_) options.push_back(option.first);
    std::ranges::sort(options, {}, [&](const std::string& name) { return options_.at(name); });
    file.write(fmt::format("{}\n", fmt::join(headings(options), ",")));

    std::vector<std::string_view> cells(options.size() + 2);
    spool_.drain([&](std::span<const Spool::Item> rows) {
      for (const auto& row : rows) {
        std::string_view rest = row.bytes;
        const auto next_part = [&] {
          const auto part = rest.substr(0, rest.find('\0'));
          rest.remove_prefix(part.size() + 1);
          return part;
        };
        std::ranges::fill(cells, "");
        cells.front() = next_part();
        cells.back() = next_part();
        while (!rest.empty()) {
          const auto column = std::ranges::find(options, next_part()) - options.begin() + 1;
          cells[column] = next_part();
        }
        file.write(fmt::format("{}\n", fmt::join(cells, ",")));
      }
    });
  }

  Spool spool_;
  std::string row_;
  std::map<std::string, FirstUse> options_;
  Cells metrics_;
  Cells backend_cells_;
  std::vector<std::vector<size_t>> metric_places_;  // for each backend and column, among the backend's metrics
};

}  // namespace

std::unique_ptr<Report> make_csv_report(const std::filesystem::path& path, const Summary& summary) {
  return std::make_unique<CsvReport>(path, summary);
}

}  // namespace ksweep

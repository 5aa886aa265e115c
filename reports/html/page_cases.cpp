#include "reports/html/page_cases.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "base/random_stream.hpp"
#include "reports/wording.hpp"

namespace ksweep {
namespace {

constexpr size_t most_bytes_of_wrong_rows = size_t{6} << 20U;

// A count keeps all its digits.
PageJson metric_json(double value) {
  constexpr double largest_exact = 0x1p53;
  if (std::abs(value) <= largest_exact && value == std::floor(value)) return static_cast<int64_t>(value);
  return std::abs(value) >= 1e5 ? std::round(value * 10) / 10 : six_digits(value);
}

void put_times(PageJson& json, const Entry& entry, const CaseScale& scale) {
  const Timing& timing = *entry.outcome->timing;
  json["seconds"] = six_digits(timing.seconds);
  if (const double gflops = gflops_of(timing, scale); gflops > 0) json["gflops"] = six_digits(gflops);
  if (timing.bytes > 0) json["gbps"] = six_digits(timing.bytes / timing.seconds / 1e9);
  if (timing.clock == Clock::modelled) json["modelled"] = true;
  if (timing.samples > 0) {
    json["spread"] = six_digits(timing.spread);
    json["first"] = six_digits(timing.first_seconds);
  }
  if (entry.speed) json["speed"] = {six_digits(entry.speed->ratio), name_of(entry.speed->pace)};
}

PageJson cell_json(const Entry& entry, const CaseScale& scale) {
  const Outcome& outcome = *entry.outcome;
  PageJson json{{"status", name_of(outcome.status)}};
  if (entry.is_wrong) json["wrong"] = true;
  if (!outcome.reason.empty()) json["reason"] = outcome.reason;
  if (const auto traces = traces_of(outcome.backtrace, outcome.printed); !traces.empty()) json["printed"] = traces;
  if (!outcome.trait.empty()) json["trait"] = outcome.trait;
  if (!outcome.composed.empty()) json["composed"] = outcome.composed;
  if (outcome.error) json["error"] = six_digits(*outcome.error);
  if (outcome.map) json["map"] = map_json(*outcome.map);
  if (entry.is_ranked()) put_times(json, entry, scale);
  for (const double metric : outcome.metrics) json["metrics"].push_back(metric_json(metric));
  return json;
}

void keep_worse_entry(const Entry*& kept, const Entry& other) {
  if (kept == nullptr || (other.is_wrong && !kept->is_wrong)) kept = &other;
}

struct PackedRow {
  uint64_t index;
  size_t failures;
  size_t function_bytes;
};

std::string packed(const PageRow& row) {
  const PackedRow head{row.index, row.failures.size(), row.function.size()};
  std::string bytes(reinterpret_cast<const char*>(&head), sizeof head);
  for (const auto& failure : row.failures) bytes.append(reinterpret_cast<const char*>(&failure), sizeof failure);
  return bytes + row.function + row.json;
}

PageRow unpacked(const Spool::Item& item) {
  std::string_view rest = item.bytes;
  const auto take = [&](auto& value) {
    std::memcpy(&value, rest.data(), sizeof value);
    rest.remove_prefix(sizeof value);
  };
  PackedRow head{};
  take(head);
  std::vector<PageRow::Failure> failures(head.failures);
  std::ranges::for_each(failures, take);
  return {item.key, head.index, std::string(rest.substr(0, head.function_bytes)), std::move(failures),
          std::string(rest.substr(head.function_bytes))};
}

// "findings":{"1":[0]}, for a row that the second backend failed, or else nothing.
std::string findings_member(const PageRow& row, const FailureCauses& causes) {
  std::vector<std::string> members;
  for (const auto& failure : row.failures)
    members.push_back(fmt::format("\"{}\":[{}]", failure.backend, fmt::join(causes.of(row.function, failure), ",")));
  return members.empty() ? "" : fmt::format("\"findings\":{{{}}},", fmt::join(members, ","));
}

}  // namespace

// A problem is one row, unless a backend ran it in several spellings, as with options of its own. Then each spelling is
// a row, in which the other backends show that spelling or their first.
void PageCases::add(const JoinedProblem& problem, const RunRecord& run) {
  Cells firsts(run.backends.size());
  std::map<std::string_view, Cells> rows;
  for (const Entry& entry : problem.entries) {
    const Entry*& first = firsts[entry.backend];
    if (first != nullptr && first->text != entry.text) {
      rows.try_emplace(first->text, firsts.size());
      rows.try_emplace(entry.text, firsts.size());
    }
    keep_worse_entry(first, entry);
  }
  if (rows.empty()) return add_row(problem, problem.entries.front(), firsts, run.sizes);
  for (const Entry& entry : problem.entries) {
    if (const auto row = rows.find(entry.text); row != rows.end()) keep_worse_entry(row->second[entry.backend], entry);
  }
  for (auto& [text, cells] : rows) {
    const Entry& named = **std::ranges::find_if(cells, [](const Entry* cell) { return cell != nullptr; });
    for (size_t i = 0; i < cells.size(); ++i) cells[i] = cells[i] != nullptr ? cells[i] : firsts[i];
    add_row(problem, named, cells, run.sizes);
  }
}

void PageCases::put_spelling(PageJson& json, const std::string& function, std::string_view text) {
  json["text"] = text;
  auto& usual = functions_[function].unset;
  for (const auto& [name, value] : options_left_unset(function, text)) {
    if (usual.try_emplace(name, value).first->second != value) json["unset"][name] = value;
  }
}

void PageCases::add_row(const JoinedProblem& problem, const Entry& named, const Cells& cells,
                        const SizeOptions& sizes) {
  const std::string function(problem.function);
  const uint64_t serial = rows_++;
  ++functions_[function].rows;
  std::optional<CaseScale> known_scale;
  const auto scale = [&] {
    return known_scale ? *known_scale : known_scale.emplace(scale_of(function, named.text, sizes));
  };
  ExtremeCases::Kept rendered;
  const ExtremeCases::Render render = [&] {
    if (rendered != nullptr) return rendered;
    PageRow row{serial, named.index, function};
    PageJson json{{"function", function}};
    put_spelling(json, function, named.text);
    if (scale().size > 0) json["size"] = six_digits(scale().size);
    if (problem.agreement != Agreement::alone) json["answers"] = name_of(problem.agreement);
    for (const Entry* cell : cells) {
      PageJson& own = json["cells"].emplace_back(cell != nullptr ? cell_json(*cell, scale()) : PageJson());
      if (cell == nullptr) continue;
      if (cell->text != named.text) put_spelling(own, function, cell->text);
      if (is_failure(cell->outcome->status))
        row.failures.push_back({cell->backend, cell->index, cell->outcome->status});
    }
    row.json = script_text(json);
    return rendered = std::make_shared<PageRow>(std::move(row));
  };

  bool is_wrong = false;
  for (const Entry* cell : cells) {
    if (cell == nullptr) continue;
    is_wrong |= cell->is_wrong || cell->is_disputed;
    if (cell->is_ranked() || cell->outcome->error) extremes_.offer(function, *cell, scale(), render);
  }
  constexpr uint64_t rows_in_bucket = 4096;
  if (is_wrong) return wrong_.add({0, serial / rows_in_bucket}, serial, packed(*render()));
  ordinary_.offer(function, RandomStream{named.backend, named.index}.next(), [&] { return *render(); });
}

void PageCases::write(OutputFile& file, const FailureCauses& causes) {
  CaseSample wrong(most_bytes_of_wrong_rows);
  wrong_.drain([&](std::span<const Spool::Item> items) {
    for (const auto& item : items) {
      PageRow row = unpacked(item);
      const auto status = row.failures.empty() ? Status::pass : row.failures[0].status;
      const auto group = fmt::format("{} {} {}", row.function, name_of(status), findings_member(row, causes));
      wrong.offer(group, RandomStream{row.index}.next(), [&] { return std::move(row); });
    }
  });
  std::vector<const PageRow*> rows;
  wrong.append_to(rows);
  ordinary_.append_to(rows);
  extremes_.append_to(rows);
  std::ranges::sort(rows, {}, [](const PageRow* row) { return std::pair(row->index, row->serial); });
  const PageRow* previous = nullptr;
  for (const PageRow* row : rows) {
    if (previous != nullptr && previous->serial == row->serial) continue;
    file.write(previous != nullptr ? ",\n{" : "{");
    file.write(findings_member(*row, causes));
    file.write(std::string_view(row->json).substr(1));
    previous = row;
  }
}

}  // namespace ksweep

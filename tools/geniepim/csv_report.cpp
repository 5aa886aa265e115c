#include "tools/geniepim/csv_report.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "base/usage_error.hpp"
#include "reports/csv_cell.hpp"
#include "reports/output_file.hpp"
#include "tools/geniepim/columns.hpp"

namespace ksweep::geniepim {
namespace {

// The shortest text that reads back to a real. Finding it takes longer than estimating a row, and figures such as the
// host's time recur with every machine.
class RecentTexts {
 public:
  void append(double number, fmt::memory_buffer& text) {
    const auto bits = std::bit_cast<uint64_t>(number);
    Entry& entry = entries_[bits * 0x9E3779B97F4A7C15U >> (64 - index_bits)];
    if (entry.bits != bits || entry.length == 0) {
      entry.bits = bits;
      entry.length = fmt::format_to(entry.letters.data(), FMT_COMPILE("{}"), number) - entry.letters.data();
    }
    const size_t start = text.size();
    text.resize(start + entry.letters.size());
    std::memcpy(text.data() + start, entry.letters.data(), entry.letters.size());
    text.resize(start + entry.length);
  }

 private:
  struct Entry {
    uint64_t bits = 0;
    size_t length = 0;
    std::array<char, 32> letters{};
  };

  static constexpr unsigned index_bits = 11;
  std::vector<Entry> entries_ = std::vector<Entry>(size_t{1} << index_bits);
};

class CsvWriter {
 public:
  CsvWriter(const std::filesystem::path& path, const Study& study, const std::vector<std::string>& metrics,
            CsvSettings settings, Warn warn)
      : file_(path), study_(&study), settings_(settings), warn_(std::move(warn)) {
    for (const Column& column : settings_.is_detailed ? detailed_columns() : condensed_columns()) {
      fields_.push_back({&column, wanted_metrics_.size()});
      if (column.cell < Cell::count) continue;
      const auto metric = static_cast<size_t>(std::ranges::find(metrics, column.name) - metrics.begin());
      wanted_metrics_.push_back(metric);
      if (column.cell == Cell::shape) wanted_metrics_.push_back(metric + 1);
      if (wanted_metrics_.back() >= metrics.size())
        throw UsageError(fmt::format("the backend has no metric {}", column.name));
    }
  }

  const std::vector<size_t>& wanted_metrics() const { return wanted_metrics_; }

  void add(const Estimate& estimate) {
    if (study_->is_trial(estimate.index)) {
      if (estimate.status == Status::invalid || is_failure(estimate.status))
        throw UsageError(study_->explain_trial(estimate.index, estimate.reason));
      return;
    }
    start_file();
    if (estimate.status == Status::estimated) return write_row(estimate);
    constexpr uint64_t most_warnings = 10;
    if (++counts_.refused > most_warnings && !is_failure(estimate.status)) return;
    const auto explanation = study_->explain_row(estimate.index, estimate.reason);
    if (!settings_.skips_bad_rows || is_failure(estimate.status)) throw UsageError(explanation);
    warn_("skipping " + explanation);
  }

  RowCounts end(std::string error) {
    if (error.empty()) start_file();
    if (has_started_) {
      write_out();
      counts_.is_saved = file_.commit(!error.empty()         ? Shortfall::cut_short
                                      : counts_.written == 0 ? Shortfall::nothing_executed
                                                             : Shortfall::none);
    }
    counts_.error = std::move(error);
    return counts_;
  }

 private:
  struct Field {
    const Column* column;
    size_t metric;  // its place among the wanted ones
    // Many rows in turn share a machine, so each setting's text is cached, with the machine that it was made for.
    std::string text{};
    std::optional<uint64_t> machine{};
  };

  void start_file() {
    if (std::exchange(has_started_, true) || !settings_.has_header) return;
    for (const Field& field : fields_) {
      text_.append(field.column->header);
      text_.push_back(&field == &fields_.back() ? '\n' : ',');
    }
  }

  void write_out() {
    file_.write({text_.data(), text_.size()});
    text_.clear();
  }

  void write_row(const Estimate& record) {
    const NamedGemv& gemv = record.gemv;
    const auto& metrics = record.metrics;
    for (Field& field : fields_) {
      switch (field.column->cell) {
        case Cell::model: put_name(gemv.model); break;
        case Cell::source: put_name(gemv.source); break;
        case Cell::rows: put(gemv.rows); break;
        case Cell::vectors: put(gemv.vectors); break;
        case Cell::count: put(static_cast<uint64_t>(metrics[field.metric])); break;
        case Cell::figure: reals_.append(metrics[field.metric], text_); break;
        case Cell::shape:
          put(static_cast<uint64_t>(metrics[field.metric]));
          text_.push_back('x');
          put(static_cast<uint64_t>(metrics[field.metric + 1]));
          break;
        default: put_setting(record, field);
      }
      text_.push_back(&field == &fields_.back() ? '\n' : ',');
    }
    ++counts_.written;
    constexpr size_t worth_a_write = 1U << 16U;
    if (text_.size() >= worth_a_write) write_out();
  }

  void put(auto number) {
    constexpr size_t longest_number = 32;
    text_.reserve(text_.size() + longest_number);
    text_.resize(fmt::format_to(text_.end(), FMT_COMPILE("{}"), number) - text_.begin());
  }

  void put_name(std::string_view name) {
    const auto is_plain = [](char letter) { return letter > '@' || (letter >= '-' && letter <= '9'); };
    if (!name.starts_with('-') && std::ranges::all_of(name, is_plain)) return text_.append(name);
    text_.append(csv_cell(name));
  }

  void put_setting(const Estimate& record, Field& field) {
    if (const uint64_t machine = study_->machine_of(record.index); std::exchange(field.machine, machine) != machine) {
      const OptionSpace& space = *record.machine.space;
      const size_t option = option_named(space, field.column->name);
      const Value& value = record.machine.get(option);
      const auto spell = [&](const char* first, const char* second) {
        return value == space.options[option].choices.at(0) ? first : second;
      };
      field.text = field.column->cell == Cell::flag    ? spell("False", "True")
                   : field.column->cell == Cell::digit ? spell("0", "1")
                                                       : to_text(value);
    }
    text_.append(field.text);
  }

  OutputFile file_;
  const Study* study_;
  CsvSettings settings_;
  Warn warn_;
  RowCounts counts_;
  std::vector<size_t> wanted_metrics_;
  RecentTexts reals_;
  std::vector<Field> fields_;
  fmt::memory_buffer text_;
  bool has_started_ = false;
};

}  // namespace

RowCounts write_study(const std::filesystem::path& path, const Study& study, Model& model, CsvSettings settings,
                      const Warn& warn) {
  CsvWriter writer(path, study, model.metrics(), settings, warn);
  try {
    model.estimate(study, writer.wanted_metrics(), [&](const Estimate& estimate) { writer.add(estimate); });
  } catch (const std::exception& error) {
    return writer.end(error.what());
  }
  return writer.end("");
}

}  // namespace ksweep::geniepim

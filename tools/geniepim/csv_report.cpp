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

constexpr size_t longest_number = 32;

// The shortest text that reads back to a real. Finding it takes longer than estimating a row, and figures such as the
// host's time recur with every machine.
class RecentTexts {
 public:
  // Returns the end of the text, but may write all of longest_number.
  char* write(double number, char* to) {
    const auto bits = std::bit_cast<uint64_t>(number);
    Entry& entry = entries_[bits * 0x9E3779B97F4A7C15U >> (64 - index_bits)];
    if (entry.bits != bits || entry.length == 0) {
      entry.bits = bits;
      entry.length = fmt::format_to(entry.letters.data(), FMT_COMPILE("{}"), number) - entry.letters.data();
    }
    std::memcpy(to, entry.letters.data(), entry.letters.size());
    return to + entry.length;
  }

 private:
  struct Entry {
    uint64_t bits = 0;
    size_t length = 0;
    std::array<char, longest_number> letters{};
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
    size_t metric;       // its place among the wanted ones
    std::string text{};  // of a setting, which many rows in turn share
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

  // Through a bare pointer, since appending each cell to the buffer would take as long as the model does.
  void write_row(const Estimate& record) {
    const NamedGemv& gemv = record.gemv;
    const auto& metrics = record.metrics;
    if (const uint64_t machine = study_->machine_of(record.index); std::exchange(machine_, machine) != machine)
      take_settings(record.machine);
    const size_t start = text_.size();
    const std::string_view model = cell_of(gemv.model, model_cell_);
    const std::string_view source = cell_of(gemv.source, source_cell_);
    text_.resize(start + longest_row_ + model.size() + source.size());
    char* to = text_.data() + start;
    const auto put = [&](auto integer) { to = fmt::format_to(to, FMT_COMPILE("{}"), static_cast<uint64_t>(integer)); };
    for (const Field& field : fields_) {
      switch (field.column->cell) {
        case Cell::model: to = std::ranges::copy(model, to).out; break;
        case Cell::source: to = std::ranges::copy(source, to).out; break;
        case Cell::rows: put(gemv.rows); break;
        case Cell::vectors: put(gemv.vectors); break;
        case Cell::count: put(metrics[field.metric]); break;
        case Cell::figure: to = reals_.write(metrics[field.metric], to); break;
        case Cell::shape:
          put(metrics[field.metric]);
          *to++ = 'x';
          put(metrics[field.metric + 1]);
          break;
        default: to = std::ranges::copy(field.text, to).out;
      }
      *to++ = ',';
    }
    to[-1] = '\n';
    text_.resize(to - text_.data());
    ++counts_.written;
    constexpr size_t worth_a_write = 1U << 16U;
    if (text_.size() >= worth_a_write) write_out();
  }

  static std::string_view cell_of(std::string_view name, std::string& memory) {
    const auto is_plain = [](char letter) { return letter > '@' || (letter >= '-' && letter <= '9'); };
    if (!name.starts_with('-') && std::ranges::all_of(name, is_plain)) return name;
    return memory = csv_cell(name);
  }

  void take_settings(const Case& machine) {
    longest_row_ = 0;
    for (Field& field : fields_) {
      const Cell cell = field.column->cell;
      if (cell == Cell::setting || cell == Cell::flag || cell == Cell::digit) {
        const size_t option = option_named(*machine.space, field.column->name);
        const Value& value = machine.get(option);
        const auto spell = [&](const char* first, const char* second) {
          return value == machine.space->options[option].choices.at(0) ? first : second;
        };
        field.text = cell == Cell::flag    ? spell("False", "True")
                     : cell == Cell::digit ? spell("0", "1")
                                           : to_text(value);
      }
      longest_row_ += field.text.size() + 2 * longest_number;
    }
  }

  OutputFile file_;
  const Study* study_;
  CsvSettings settings_;
  Warn warn_;
  RowCounts counts_;
  std::vector<size_t> wanted_metrics_;
  RecentTexts reals_;
  std::vector<Field> fields_;
  std::optional<uint64_t> machine_;  // whose settings the fields hold
  size_t longest_row_ = 0;           // without its names
  std::string model_cell_;
  std::string source_cell_;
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

#include "tools/geniepim/csv_report.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <utility>

#include "base/usage_error.hpp"
#include "reports/csv_cell.hpp"
#include "reports/output_file.hpp"
#include "tools/geniepim/columns.hpp"

namespace ksweep::geniepim {
namespace {

class CsvWriter : public Sink {
 public:
  CsvWriter(const std::filesystem::path& path, const Study& study, CsvSettings settings, Warn warn, RowCounts& counts)
      : file_(path), study_(&study), settings_(settings), warn_(std::move(warn)), counts_(&counts) {}

  void begin(const RunRecord& run) override {
    const auto& metrics = run.backends.at(0).metrics;
    for (const Column& column : settings_.is_detailed ? detailed_columns() : condensed_columns()) {
      const auto metric = static_cast<size_t>(std::ranges::find(metrics, column.name) - metrics.begin());
      if (column.cell >= Cell::count && metric + (column.cell == Cell::shape ? 1 : 0) >= metrics.size())
        throw UsageError(fmt::format("the backend has no metric {}", column.name));
      fields_.push_back({&column, metric});
    }
  }

  void add_case(const CaseRecord& record) override {
    const Outcome& outcome = record.outcome;
    if (study_->is_trial(record.index)) {
      if (outcome.status == Status::invalid) throw UsageError(study_->explain_trial(record.index, outcome.reason));
      return;
    }
    start_file();
    if (outcome.status == Status::estimated) return write_row(record);
    constexpr uint64_t most_warnings = 10;
    if (++counts_->refused > most_warnings && !is_failure(outcome.status)) return;
    const auto explanation = study_->explain_row(record.index, outcome.reason);
    if (!settings_.skips_bad_rows || is_failure(outcome.status)) throw UsageError(explanation);
    warn_("skipping " + explanation);
  }

  void tick(const Progress& /*progress*/) override {
    constexpr size_t worth_a_write = 1U << 16U;
    if (text_.size() >= worth_a_write) write_out();
  }

  void end(const EndRecord& end) override {
    if (end.errors.empty()) start_file();
    if (!has_started_) return;
    write_out();
    counts_->is_saved = file_.commit(!end.errors.empty()     ? Shortfall::cut_short
                                     : counts_->written == 0 ? Shortfall::nothing_executed
                                                             : Shortfall::none);
  }

 private:
  struct Field {
    const Column* column;
    size_t metric;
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

  void write_row(const CaseRecord& record) {
    const NamedGemv gemv = study_->gemv_of(record.index);
    const auto& metrics = record.outcome.metrics;
    for (Field& field : fields_) {
      switch (field.column->cell) {
        case Cell::model: put_name(gemv.model); break;
        case Cell::source: put_name(gemv.source); break;
        case Cell::rows: put(gemv.rows); break;
        case Cell::vectors: put(gemv.vectors); break;
        case Cell::count: put(static_cast<uint64_t>(metrics[field.metric])); break;
        case Cell::figure: put(metrics[field.metric]); break;
        case Cell::shape:
          put(static_cast<uint64_t>(metrics[field.metric]));
          text_.push_back('x');
          put(static_cast<uint64_t>(metrics[field.metric + 1]));
          break;
        default: put_setting(record, field);
      }
      text_.push_back(&field == &fields_.back() ? '\n' : ',');
    }
    ++counts_->written;
  }

  // A real gets the shortest text that reads back to it.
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

  void put_setting(const CaseRecord& record, Field& field) {
    if (const uint64_t machine = study_->machine_of(record.index); std::exchange(field.machine, machine) != machine) {
      const OptionSpace& space = *record.subject->space;
      const size_t option = option_named(space, field.column->name);
      const Value& value = record.subject->get(option);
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
  RowCounts* counts_;
  std::vector<Field> fields_;
  fmt::memory_buffer text_;
  bool has_started_ = false;
};

}  // namespace

std::unique_ptr<Sink> make_csv_writer(const std::filesystem::path& path, const Study& study, CsvSettings settings,
                                      Warn warn, RowCounts& counts) {
  return std::make_unique<CsvWriter>(path, study, settings, std::move(warn), counts);
}

}  // namespace ksweep::geniepim

#include "reports/markdown_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "reports/console.hpp"
#include "reports/entries.hpp"
#include "reports/long_table.hpp"
#include "reports/run_verdict.hpp"
#include "reports/times/tables.hpp"
#include "reports/wording.hpp"

namespace ksweep {
namespace {

// GitHub takes comments of up to 65,536 characters.
constexpr size_t most_bytes = 60'000;

// Text that stays text: no markup, no link, no mention, no formula, and no end to a table's cell.
std::string escaped(std::string_view text) {
  const std::string safe = printable(text);
  const auto is_in_word = [&](size_t i) { return i > 0 && std::isalnum(static_cast<unsigned char>(safe[i - 1])) != 0; };
  std::string result;
  for (size_t i = 0; i < safe.size(); ++i) {
    const char letter = safe[i];
    if (letter == '\n') {
      result += ' ';
    } else if (letter == '<' || letter == '>' || letter == '&') {
      result += letter == '<' ? "&lt;" : letter == '>' ? "&gt;" : "&amp;";
    } else if (letter == '@' && !is_in_word(i)) {
      result += "@&#8203;";
    } else {
      const bool is_markup = std::string_view("\\`*[]|~#$").find(letter) != std::string_view::npos;
      if (is_markup || (letter == '_' && !is_in_word(i))) result += '\\';
      result += letter;
    }
  }
  return result;
}

std::string marked(const Phrase& phrase) {
  return phrase.tone == Tone::bad ? "**" + escaped(trim(phrase.text)) + "**" : escaped(phrase.text);
}

// The fence is longer than any run of backticks within.
std::string code_block(std::string_view text) {
  std::string fence = "```";
  while (text.find(fence) != std::string_view::npos) fence += '`';
  return fmt::format("{0}sh\n{1}\n{0}\n", fence, printable(text));
}

class MarkdownReport : public Report {
 public:
  using Report::Report;

 private:
  void write(OutputFile& file) override {
    add(fmt::format("## ksweep: {}\n\n{}\n\n", verdict_of(summary()).text, escaped(basis_of(summary()))));
    for (const auto& phrases : {remarks_of(summary()), complaints_of(summary())}) {
      for (const auto& phrase : phrases) add("- " + marked(phrase) + "\n");
    }
    Table backends{{{"backend"}, {"library and device"}}};
    for (const auto& backend : summary().run.backends) backends.push_back({{backend.label}, {describe(backend)}});
    add_table(backends);
    add_findings(false);
    add_times();
    add("\n### Functions\n");
    constexpr size_t most_rows = 300;
    for (const Table& table : {short_answers_table(summary(), most_rows), short_speed_table(summary(), most_rows),
                               short_accuracy_table(summary(), most_rows)})
      add_table(table);
    add_findings(true);
    if (is_full_) text_ += "\n*The rest does not fit in a comment. The HTML report has it.*\n";
    file.write(text_);
  }

  void add(const std::string& text) {
    is_full_ |= text_.size() + text.size() > most_bytes;
    if (!is_full_) text_ += text;
  }

  void add_findings(bool are_known) {
    bool has_heading = false;
    for (const auto& entry : ranked_entries(summary().findings, summary().run.backends)) {
      if (entry.is_known() != are_known) continue;
      if (!std::exchange(has_heading, true))
        add(are_known ? "\n### Findings that the baseline expects\n" : "\n### Findings\n");
      const Finding& main = entry.main();
      const auto also = entry.also_text();
      std::string text =
          fmt::format("\n{} ({}): {}; {}{}\n", marked({main.backend, Tone::bad}), name_of(entry.severity),
                      escaped(entry.headline()), entry.count_text(), also.empty() ? "" : "; " + escaped(also));
      if (!are_known && !main.reason.empty()) text += fmt::format("\n> {}\n", escaped(main.reason));
      if (!are_known && !main.replay.empty()) text += "\n" + code_block(replay_line(main.replay));
      add(text);
    }
  }

  void add_times() {
    bool has_heading = false;
    for (const auto& section : times_sections(summary(), [](const Table&) { return true; })) {
      if (!section.caption.empty())
        add(fmt::format("\n{}{}\n", std::exchange(has_heading, true) ? "" : "### ", escaped(section.caption)));
      add_rows(section.table, section.text_columns);
    }
  }

  // A long table shows its bad rows, and folds the whole away.
  void add_table(const Table& table) {
    constexpr size_t most_open_rows = 25;
    if (table.size() <= most_open_rows) return add_rows(table);
    Table bad{table[0]};
    std::ranges::copy_if(table, std::back_inserter(bad),
                         [](const auto& row) { return std::ranges::count(row, Tone::bad, &Phrase::tone) > 0; });
    add_rows(bad);
    add(fmt::format("\n<details><summary>{} ({})</summary>\n", escaped(table[0][0].text),
                    counted(table.size() - 1, "row")));
    const bool is_open = !is_full_;
    add_rows(table);
    if (is_open) text_ += "\n</details>\n";
  }

  // The first `text_columns` are aligned left, and the others right.
  void add_rows(const Table& table, size_t text_columns = SIZE_MAX) {
    if (table.size() < 2) return;
    add("\n");
    for (const auto& row : table) {
      std::string line = "|";
      for (const auto& phrase : row) line += " " + marked(phrase) + " |";
      if (&row == table.data()) {
        line += "\n|";
        for (size_t i = 0; i < row.size(); ++i) line += i < text_columns ? "---|" : "---:|";
      }
      add(line + "\n");
    }
  }

  std::string text_;
  bool is_full_ = false;
};

}  // namespace

std::unique_ptr<Report> make_markdown_report(const std::filesystem::path& path, const Summary& summary) {
  return std::make_unique<MarkdownReport>(path, summary);
}

}  // namespace ksweep

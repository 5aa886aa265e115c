#include "reports/markdown_report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.hpp"
#include "reports/console.hpp"
#include "reports/run_verdict.hpp"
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
    for (const Table& table : {answers_table(summary()), speed_table(summary()), accuracy_table(summary())})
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
    const auto& findings = summary().findings;
    if (std::ranges::count(findings, are_known, &Finding::is_known) == 0) return;
    add(are_known ? "\n### Findings that the baseline expects\n" : "\n### Findings\n");
    for (const auto& finding : findings) {
      if (finding.is_known != are_known) continue;
      std::string text = fmt::format("\n{}: {}\n", marked({finding.backend, Tone::bad}), escaped(finding.summary));
      if (!are_known && !finding.reason.empty()) text += fmt::format("\n> {}\n", escaped(finding.reason));
      if (!are_known && !finding.replay.empty()) text += "\n" + code_block(replay_line(finding.replay));
      add(text);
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

  void add_rows(const Table& table) {
    if (table.size() < 2) return;
    add("\n");
    for (const auto& row : table) {
      std::string line = "|";
      for (const auto& phrase : row) line += " " + marked(phrase) + " |";
      if (&row == table.data())
        line += fmt::format("\n|{}|", fmt::join(std::vector<std::string_view>(row.size(), "---"), "|"));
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

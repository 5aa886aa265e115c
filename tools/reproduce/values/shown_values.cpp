#include "tools/reproduce/values/shown_values.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "tools/reproduce/values/operand_arrays.hpp"

namespace ksweep {
namespace {

// The part of an operand that is printed. A tensor is one long column.
class ShownPart {
 public:
  ShownPart(const Elements& operand, int64_t centre) : operand_(operand) {
    constexpr int64_t most_rows = 16;
    constexpr int64_t most_columns = 8;
    const Shape& shape = operand.shape;
    rows_ = operand.tensor != nullptr ? operand.count() : shape.rows;
    columns_ = operand.tensor != nullptr ? 1 : shape.columns;
    member_ = centre / std::max<int64_t>(1, operand.count());
    int64_t row = centre;
    int64_t column = 0;
    shape.for_each_line([&](const Line& line) {
      const int64_t within = centre - member_ * operand.count() - line.at;
      if (within < 0 || within >= line.count || operand.tensor != nullptr) return;
      std::tie(row, column) =
          shape.by_rows ? std::pair(line.index, line.first + within) : std::pair(line.first + within, line.index);
    });
    shown_rows_ = std::min(rows_, columns_ == 1 ? 4 * most_rows : most_rows);
    shown_columns_ = std::min(columns_, most_columns);
    first_row_ = std::clamp<int64_t>(row - shown_rows_ / 2, 0, rows_ - shown_rows_);
    first_column_ = std::clamp<int64_t>(column - shown_columns_ / 2, 0, columns_ - shown_columns_);
  }

  std::string title(std::string_view role) const {
    auto text = fmt::format("{}, {} ({})", operand_.name, role, fmt::join(extents_of(operand_), " x "));
    if (operand_.members > 1) text += fmt::format(", member {} of {}", member_, operand_.members);
    if (shown_rows_ < rows_ || shown_columns_ < columns_) text += ", in part";
    return text;
  }

  using CellOf = std::function<Terminal::Cell(int64_t at)>;

  // Adds a block of columns. An element that is not stored is a dot.
  void add_block(Terminal::Rows& table, std::string_view heading, const CellOf& cell_of) const {
    if (table.empty()) {
      table.push_back({{""}});
      for (int64_t i = first_row_; i < first_row_ + shown_rows_; ++i)
        table.push_back({{operand_.tensor != nullptr ? operand_.name_at(i) : fmt::to_string(i), Tone::faint}});
    }
    for (int64_t j = first_column_; j < first_column_ + shown_columns_; ++j) {
      table[0].push_back(
          {columns_ == 1 ? std::string(heading) : fmt::format("{}{}{}", heading, heading.empty() ? "" : " ", j),
           Tone::faint});
      for (int64_t i = 0; i < shown_rows_; ++i) {
        const auto place =
            operand_.tensor != nullptr ? first_row_ + i : compact_place(operand_.shape, first_row_ + i, j);
        table[i + 1].push_back(place ? cell_of(member_ * operand_.count() + *place) : Terminal::Cell{".", Tone::faint});
      }
    }
  }

 private:
  Elements operand_;
  int64_t rows_;
  int64_t columns_;
  int64_t member_;
  int64_t first_row_;
  int64_t first_column_;
  int64_t shown_rows_;
  int64_t shown_columns_;
};

// A single column has no heading.
void print_values(Terminal::Rows table, Terminal& terminal) {
  if (table[0].back().text.empty()) table.erase(table.begin());
  terminal.print_table(table);
}

void show_input(const CaseValues& values, size_t operand, int64_t member, Terminal& terminal) {
  const Elements input = values.input(operand);
  const ShownPart part(input, input.members > 1 ? member * input.count() : 0);
  terminal.print_line("\n  " + terminal.paint(Tone::strong, part.title("input")));
  if (!values.has_input(operand)) return terminal.print_line("  too large to show");
  Terminal::Rows table;
  part.add_block(table, "", [&](int64_t at) { return Terminal::Cell{input.text_of(input.get(at))}; });
  print_values(table, terminal);
}

void show_output(const CaseValues& values, size_t operand, Terminal& terminal) {
  const Elements output = values.output(operand);
  std::map<int64_t, ExpectedElement> expected;
  std::optional<int64_t> first_wrong;
  for (const auto& element : values.expected.elements) {
    if (element.operand != operand) continue;
    expected.emplace(element.at, element);
    if (!first_wrong && values.is_wrong(element)) first_wrong = element.at;
  }
  const ShownPart part(output, first_wrong.value_or(0));
  terminal.print_line("\n  " + terminal.paint(Tone::strong, part.title("output")) +
                      (first_wrong ? "; * is wrong" : ""));
  if (!values.has_output(operand)) return terminal.print_line("  too large to show");
  Terminal::Rows table;
  part.add_block(table, expected.empty() ? "" : "got", [&](int64_t at) {
    const bool is_wrong = expected.contains(at) && values.is_wrong(expected.at(at));
    return Terminal::Cell{(is_wrong ? "* " : "") + output.text_of(output.get(at)), is_wrong ? Tone::bad : Tone::plain};
  });
  if (!expected.empty()) {
    part.add_block(table, "expected", [&](int64_t at) {
      if (!expected.contains(at)) return Terminal::Cell{"?", Tone::faint};
      const ExpectedElement& element = expected.at(at);
      if (std::isinf(element.bound)) return Terminal::Cell{"finite"};
      const bool is_range = output.type->is_integer && element.bound > 0;
      return Terminal::Cell{
          is_range ? fmt::format("{} to {}", element.value.real() - element.bound, element.value.real() + element.bound)
                   : output.text_of(element.value)};
    });
  }
  print_values(table, terminal);
}

}  // namespace

void show_values(const CaseValues& values, Terminal& terminal) {
  const auto& elements = values.expected.elements;
  const auto wrong = std::ranges::find_if(elements, [&](const auto& element) { return values.is_wrong(element); });
  const int64_t member = wrong == elements.end() ? 0 : wrong->at / values.output(wrong->operand).count();
  for (size_t i = 0; i < values.specs.size(); ++i) {
    if (values.specs[i].access != Access::write && values.input(i).count() > 0) show_input(values, i, member, terminal);
  }
  for (size_t i = 0; i < values.specs.size() && !values.outputs.empty(); ++i) {
    if (values.specs[i].access != Access::read && values.output(i).count() > 0) show_output(values, i, terminal);
  }
  constexpr size_t most_residuals = 12;
  const auto& residuals = values.expected.residuals;
  if (residuals.empty()) return;
  Terminal::Rows table{{{"residual", Tone::faint}, {"norm", Tone::faint}, {"expected below", Tone::faint}}};
  for (const auto& residual : std::span(residuals).last(std::min(most_residuals, residuals.size()))) {
    table.push_back({{residual.name},
                     {fmt::format("{}{:.3g}", residual.holds() ? "" : "* ", residual.norm),
                      residual.holds() ? Tone::plain : Tone::bad},
                     {fmt::format("{:.3g}", residual.limit)}});
  }
  terminal.print_line("");
  terminal.print_table(table);
}

}  // namespace ksweep

#include "tools/geniepim/header.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/text.hpp"
#include "base/usage_error.hpp"
#include "base/word_list.hpp"

namespace ksweep::geniepim {
namespace {

// A remark in brackets is no part of the name.
std::string letters_of_name(std::string_view cell) {
  auto letters = lower_case(cell.substr(0, cell.find_first_of("([")));
  std::erase_if(letters, [](unsigned char letter) { return std::isalnum(letter) == 0; });
  return letters;
}

bool is_named_by(const WorkloadColumn& column, std::string_view cell) {
  const auto letters = letters_of_name(cell);
  return letters == letters_of_name(column.name) || is_listed(column.other_names, letters);
}

}  // namespace

size_t Header::names_in(std::span<const WorkloadColumn> columns, const std::vector<std::string>& cells) {
  return std::ranges::count_if(columns, [&](const WorkloadColumn& column) {
    return std::ranges::any_of(cells, [&](const std::string& cell) { return is_named_by(column, cell); });
  });
}

Header::Header(std::span<const WorkloadColumn> columns, const std::vector<std::string>& cells) : width_(cells.size()) {
  // A line with fewer than two known names is a title or a placeholder, so the columns keep their usual order.
  if (names_in(columns, cells) < 2 && cells.size() != columns.size()) return;
  std::vector<size_t> unnamed;
  for (const WorkloadColumn& column : columns) {
    // A column's own name wins over its aliases: if there is a column `model`, one called `name` is not the model.
    const auto has_own_name = [&](const std::string& cell) {
      return letters_of_name(cell) == letters_of_name(column.name);
    };
    const bool is_exact = std::ranges::any_of(cells, has_own_name);
    const auto names_it = [&](const std::string& cell) {
      return is_exact ? has_own_name(cell) : is_named_by(column, cell);
    };
    const auto count = std::ranges::count_if(cells, names_it);
    if (count > 1 && names_in(columns, cells) > 1)
      throw UsageError(fmt::format("the header has two columns that mean {}", column.name));
    if (count != 1) unnamed.push_back(places_.size());
    places_.push_back(count == 1 ? std::ranges::find_if(cells, names_it) - cells.begin() : places_.size());
  }
  for (const size_t column : unnamed) {
    if (std::ranges::count(places_, column) == 1 && (column < width_ || std::ranges::is_sorted(places_))) continue;
    throw UsageError(fmt::format("the header puts the columns in an order of its own, but names none of them {}",
                                 columns[column].name));
  }
  if (width_ <= columns.size() && std::ranges::is_sorted(places_)) places_.clear();
}

std::vector<std::string> Header::in_order(std::vector<std::string> cells) const {
  if (places_.empty()) return cells;
  if (cells.size() > width_ || cells.size() <= std::ranges::max(places_))
    throw UsageError(fmt::format("the line has {}, but the header has {}", counted(cells.size(), "field"), width_));
  std::vector<std::string> ordered;
  for (const size_t place : places_) ordered.push_back(std::move(cells[place]));
  return ordered;
}

}  // namespace ksweep::geniepim

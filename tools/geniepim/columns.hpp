// The columns of GeniePIM's two output formats, and where pim_model's figures for them are.
#pragma once

#include <span>
#include <string_view>

namespace ksweep::geniepim {

enum class Cell {
  setting,  // an option's value
  flag,     // a choice, as False or True
  digit,    // a choice, as 0 or 1
  model,
  source,
  rows,
  vectors,
  count,  // a metric that is a whole number
  figure,
  shape,  // a count, "x", and the metric after it
};

struct Column {
  std::string_view header;
  Cell cell;
  std::string_view name{};  // of the option or metric
};

std::span<const Column> condensed_columns();
std::span<const Column> detailed_columns();

}  // namespace ksweep::geniepim

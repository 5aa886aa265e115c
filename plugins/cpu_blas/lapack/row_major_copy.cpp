#include "cpu_blas/lapack/row_major_copy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "common/element_size.hpp"
#include "signatures/description.hpp"

namespace ksweep::plugin {
namespace {

// LAPACKE does not say what leading dimension a matrix needs that is not referenced, so it gets one that suits any.
int64_t sum_of_sizes(const Signature& routine, const Call& call) {
  int64_t sum = 1;
  for (const Parameter& parameter : routine.parameters) {
    if (parameter.kind == Parameter::Kind::integer && !std::string_view(parameter.name).starts_with("ld"))
      sum += std::max<int64_t>(0, call.integer(parameter.name));
  }
  return sum;
}

}  // namespace

void RowMajorCopy::plan(const Signature& routine, const Parameter& matrix, const Call& call) {
  const ksweep_operand& operand = call.operand(matrix.name);
  name_ = matrix.name;
  element_bytes_ = element_size(operand.type);
  form_ = Form::rectangle;
  if (matrix.kind == Parameter::Kind::matrix) {
    rows_ = operand.buffer_elements > operand.offset ? operand.extents[0] : 0;  // an empty band still has diagonals
    columns_ = operand.extents[1];
    column_step_ = operand.strides[1];
    leading_ = rows_ * columns_ > 0 ? columns_ + column_step_ - rows_ : sum_of_sizes(routine, call);
    return;
  }
  const auto order = static_cast<int64_t>(std::sqrt(2 * static_cast<double>(operand.extents[0])));
  rows_ = columns_ = order;
  if (routine.description->operand(name_)->storage == OperandDescription::Storage::packed) {
    form_ = call.text("uplo") == "upper" ? Form::upper_packed : Form::lower_packed;
    return;
  }
  rows_ = order + 1 - order % 2;
  columns_ = (order + 1) / 2;
  if (call.text("transr") != "n") std::swap(rows_, columns_);
  column_step_ = rows_;
  leading_ = columns_;
}

template <class Move>
void RowMajorCopy::for_each_element(Move move) const {
  int64_t packed = 0;
  for (int64_t j = 0; j < columns_; ++j) {
    const int64_t end = form_ == Form::upper_packed ? j + 1 : rows_;
    for (int64_t i = form_ == Form::lower_packed ? j : 0; i < end; ++i) {
      const int64_t row_start = form_ == Form::rectangle      ? i * leading_
                                : form_ == Form::upper_packed ? i * (2 * rows_ - i - 1) / 2
                                                              : i * (i + 1) / 2;
      move((form_ == Form::rectangle ? i + j * column_step_ : packed++) * element_bytes_,
           (row_start + j) * element_bytes_);
    }
  }
}

std::byte* RowMajorCopy::copy_of(std::byte* by_columns, bool guards_start) {
  const int64_t span = form_ == Form::rectangle ? (rows_ - 1) * leading_ + columns_ : rows_ * (rows_ + 1) / 2;
  by_columns_ = by_columns;
  by_rows_ = memory_.take(rows_ * columns_ > 0 ? span * element_bytes_ : 0, guards_start,
                          by_columns != nullptr ? GuardedScratch::filler : std::byte{});
  if (by_columns == nullptr) return by_rows_;
  for_each_element([&](size_t from, size_t to) { std::memcpy(by_rows_ + to, by_columns_ + from, element_bytes_); });
  return by_rows_;
}

RowMajorCopy::Formulas RowMajorCopy::formulas() const {
  const auto loops = fmt::format("for (int j = 0; j < {}; j++) for (int i = {}; i {}; i++)", columns_,
                                 form_ == Form::lower_packed ? "j" : "0",
                                 form_ == Form::upper_packed ? "<= j" : fmt::format("< {}", rows_));
  if (form_ != Form::rectangle) {
    const auto longer = [&](char line, char place) { return fmt::format("{0} * ({0} + 1) / 2 + {1}", line, place); };
    const auto shorter = [&](char line, char place) {
      return fmt::format("{0} * ({2} - {0}) / 2 + {1}", line, place, 2 * rows_ - 1);
    };
    const bool is_upper = form_ == Form::upper_packed;
    return {rows_ * (rows_ + 1) / 2, loops, is_upper ? longer('j', 'i') : shorter('j', 'i'),
            is_upper ? shorter('i', 'j') : longer('i', 'j'), ""};
  }
  return {rows_ * columns_ > 0 ? (rows_ - 1) * leading_ + columns_ : 0, loops, fmt::format("i + {} * j", column_step_),
          fmt::format("{} * i + j", leading_),
          leading_ > columns_ && rows_ > 1
              ? fmt::format("for (int i = 0; i < {}; i++) for (int j = {}; j < {}; j++)", rows_ - 1, columns_, leading_)
              : ""};
}

void RowMajorCopy::copy_back() const {
  for_each_element([&](size_t to, size_t from) { std::memcpy(by_columns_ + to, by_rows_ + from, element_bytes_); });
  for (int64_t i = 0; form_ == Form::rectangle && columns_ > 0 && i + 1 < rows_; ++i) {
    const std::span padding(by_rows_ + (i * leading_ + columns_) * element_bytes_,
                            (leading_ - columns_) * element_bytes_);
    if (std::ranges::count(padding, GuardedScratch::filler) != std::ssize(padding))
      throw Error(KSWEEP_STRAY_WRITE, fmt::format("the padding of {} was written, after its row {}", name_, i));
  }
}

}  // namespace ksweep::plugin

#include "function/verdict.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "base/text.hpp"
#include "function/check_log.hpp"

namespace ksweep {

void WrongMap::mark(int64_t row, int64_t column) {
  const auto cell = [](int64_t index, int64_t length) { return index * std::min(length, most_cells) / length; };
  cells.at(cell(row, rows)) |= 1U << static_cast<unsigned>(cell(column, columns));
}

void Verdict::merge(Verdict other) {
  if (other.error) error = std::max(*other.error, error.value_or(0));
  if (other.squared_bounds) squared_bounds = *other.squared_bounds + squared_bounds.value_or(0);
  if (trait.empty()) trait = other.trait;
  if (!holds()) return;
  wrong = std::move(other.wrong);
  map = other.map;
  got = other.got;
}

double relative_error(Scalar got, WideScalar expected, double bound, bool is_complex) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  if (!is_finite(expected)) {
    // How Inf and NaN mix in a complex product depends on how it is written.
    if (is_complex) return is_finite(got) ? infinity : 0;
    return (std::isnan(expected.real()) ? std::isnan(got.real()) : got.real() == expected.real()) ? 0 : infinity;
  }
  if (!is_finite(got)) return infinity;
  const long double distance = std::max(std::abs(got.real() - expected.real()), std::abs(got.imag() - expected.imag()));
  return distance == 0 ? 0 : static_cast<double>(distance / bound);
}

void Tally::compare(int64_t row, int64_t column, Scalar got, WideScalar expected, double bound) {
  if (CheckLog::current != nullptr) CheckLog::current->element(output_, row, column, Scalar(expected), bound);
  const double error = relative_error(got, expected, bound, output_.type->is_complex());
  largest_error_ = std::max(largest_error_, error);
  squared_bounds_ += bound * bound * output_.type->parts;
  if (error <= 1) return;
  ++wrong_count_;
  map_.mark(row, column);
  if (!first_ || std::pair(row, column) < std::pair(first_->row, first_->column)) {
    first_ = Wrong{row, column, got, Scalar(expected), error};
  }
}

void Tally::accept_all(double largest_error, double squared_bounds) {
  largest_error_ = std::max(largest_error_, largest_error);
  squared_bounds_ += squared_bounds * output_.type->parts;
}

void Tally::merge(const Tally& other) {
  largest_error_ = std::max(largest_error_, other.largest_error_);
  squared_bounds_ += other.squared_bounds_;
  if (!other.trait_.empty()) trait_ = other.trait_;
  if (!other.first_) return;
  wrong_count_ += other.wrong_count_;
  for (size_t i = 0; i < map_.cells.size(); ++i) map_.cells.at(i) |= other.map_.cells.at(i);
  if (!first_ || std::pair(other.first_->row, other.first_->column) < std::pair(first_->row, first_->column))
    first_ = other.first_;
}

Verdict Tally::verdict(bool is_complete) const {
  Verdict verdict{.error = exact_ ? std::nullopt : std::optional(largest_error_),
                  .trait = trait_,
                  .squared_bounds = squared_bounds_};
  if (!first_) return verdict;
  verdict.wrong = fmt::format("{}: got {}, expected {}", output_.name_of(first_->row, first_->column),
                              output_.text_of(first_->got), output_.text_of(first_->expected));
  verdict.got = first_->got;
  if (std::isfinite(first_->error)) verdict.wrong += fmt::format(" ({:.3g} times the bound)", first_->error);
  if (output_.count() > 1) {
    verdict.wrong += fmt::format("; {}{} of {} elements wrong", is_complete ? "" : "at least ",
                                 with_commas(wrong_count_), with_commas(output_.count()));
    verdict.map = map_;
  }
  return verdict;
}

}  // namespace ksweep

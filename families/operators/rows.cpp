#include "families/operators/rows.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>

namespace ksweep::operators {

bool require_counts(Problem& problem, std::initializer_list<const char*> options) {
  problem.compute_in(element_type(KSWEEP_TYPE_F32));
  for (const char* option : options) {
    if (problem.integer(option) < 1) problem.require(false, fmt::format("{} must be at least 1", option));
  }
  return problem.broken_rule().empty();
}

double positive_scalar(Problem& problem, const char* option) {
  const double value = problem.scalar(option).real();
  if (!(value >= std::numeric_limits<float>::min())) problem.require(false, fmt::format("{} must be positive", option));
  return value;
}

void add_rows(Problem& problem, const char* name, const char* padding, Access access) {
  const Shape shape{.rows = problem.integer("rows"), .columns = problem.integer("columns"), .by_rows = true};
  const int64_t leading = std::min(shape.columns, unbounded) + std::min(problem.integer(padding), unbounded);
  problem.add({name, &problem.type(), {.shape = shape, .leading = leading}, access});
}

void plant_zeros(Row& row, RandomStream& rng) {
  const bool is_all = rng.one_in(4);
  for (double& value : row) value = is_all || rng.one_in(2) ? 0 : value;
}

void spoil_one_row(const Elements& operand, RandomStream& rng) {
  const double value = rng.one_in(2) ? HUGE_VAL : std::nan("");
  if (operand.shape.lines() > 1) operand.set(rng.between(0, operand.count() - 1), value);
}

void read_row(const Elements& operand, int64_t index, Row& row) {
  const int64_t length = operand.shape.line_length();
  row.resize(length);
  operand.read(index * length, length, row.data());
}

void write_row(const Elements& operand, int64_t index, Row& row) {
  const double least = operand.type->smallest_normal();
  for (double& value : row) value = std::abs(value) < least ? 0 : value;
  operand.write(index * std::ssize(row), std::ssize(row), row.data());
}

std::string range_text(double least, double most) {
  return least == most ? fmt::format("of {:.5g}", least) : fmt::format("from {:.5g} to {:.5g}", least, most);
}

RowJudge::RowJudge(const Elements& output, double small_bound)
    : expected(output.shape.line_length()),
      bounds(expected.size()),
      output_(output),
      small_bound_(small_bound),
      tally_(output, false) {}

std::span<const double> RowJudge::read(int64_t index) {
  read_row(output_, index_ = index, got_);
  return got_;
}

void RowJudge::compare(const std::function<std::string()>& describe) {
  const double roundoff = output_.type->unit_roundoff();
  const double least_normal = output_.type->smallest_normal();
  // Fast exps stop at the least normal number in single precision, rather than at 0.
  const double least_bound = output_.type->smallest_subnormal() + 4 * std::numeric_limits<float>::min();
  for (int64_t i = 0; i < std::ssize(got_); ++i) {
    const double got = got_[i];
    const double size = std::abs(expected[i]);
    double bound = bounds[i] + roundoff * (size + bounds[i]) + least_bound;
    if (got == 0) bound += least_normal;  // it may have been flushed
    is_judged_ |= bound <= std::max(size / 2, small_bound_);
    if (tally_.accept(got, Scalar(expected[i]), bound)) continue;
    if (std::isinf(got) && size + bound > output_.type->largest()) continue;
    const auto place = output_.shape.by_rows ? std::pair(index_, i) : std::pair(i, index_);
    tally_.compare(place.first, place.second, got, expected[i], bound);
    if (first_wrong_ && *first_wrong_ < place) continue;
    first_wrong_ = place;
    description_ = describe();
  }
}

Verdict RowJudge::verdict() const {
  Verdict verdict = tally_.verdict();
  verdict.is_judged = is_judged_ || !verdict.holds();
  if (!verdict.holds()) verdict.wrong += "; " + description_;
  return verdict;
}

}  // namespace ksweep::operators

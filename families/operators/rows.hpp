// The operators work on rows: those of a matrix, or the runs of a tensor's last index.
#pragma once

#include <functional>
#include <span>

#include "function/problem.hpp"

namespace ksweep::operators {

using Row = std::vector<double>;

// Returns false, with the problem made illegal, unless all these options are at least 1.
bool require_counts(Problem& problem, std::initializer_list<const char*> options);
// A scalar that must be a positive normal number in single precision.
double positive_scalar(Problem& problem, const char* option);
// A matrix of `rows` by `columns`, whose rows lie the option `padding` apart.
void add_rows(Problem& problem, const char* name, const char* padding, Access access);

// Between -1 and 1.
inline double random_real(RandomStream& rng) { return static_cast<double>(static_cast<int64_t>(rng.next())) * 0x1p-63; }
// Of either sign, with a magnitude between `least` and 1.
inline double random_real(RandomStream& rng, double least) {
  const double value = random_real(rng);
  return value * (1 - least) + std::copysign(least, value);
}
// Makes about half of the elements 0, and sometimes all of them.
void plant_zeros(Row& row, RandomStream& rng);
// If there are several rows, puts Inf or NaN into one. The others must not be affected.
void spoil_one_row(const Elements& operand, RandomStream& rng);

void read_row(const Elements& operand, int64_t index, Row& row);
// Subnormal values become 0, so that it does not matter whether the backend flushes its inputs.
void write_row(const Elements& operand, int64_t index, Row& row);

// "from -2 to 1.5", or "of 3" if the two are equal.
std::string range_text(double least, double most);

// A row that may be NaN looks the same if it was not written, so the worker must then look for unwritten elements.
class RowMeaning : public Meaning {
 public:
  void fill(OperandValues inputs, DataSource& source) final {
    is_all_finite_ = source.kind() != DataKind::nonfinite;
    fill_rows(inputs, source);
  }
  void adopt(OperandValues /*inputs*/) final { is_all_finite_ = false; }
  bool notices_unwritten_outputs() const final { return is_all_finite_; }

 private:
  virtual void fill_rows(OperandValues inputs, DataSource& source) = 0;

  bool is_all_finite_ = true;
};

// Compares an output, row by row. A row whose result is undefined is left out.
class RowJudge {
 public:
  // A bound that would let almost any value through earns no pass. It must be below half the value, or `small_bound`.
  explicit RowJudge(const Elements& output, double small_bound = 0x1p-6);

  // Loads the row that the call wrote.
  std::span<const double> read(int64_t index);
  // Compares that row with `expected`. To `bounds` it adds the rounding to the output's type. `describe` says what is
  // special about the row's inputs, and is called only if the row is wrong.
  void compare(const std::function<std::string()>& describe);
  void excuse(std::string_view trait) { tally_.excuse(trait); }
  Verdict verdict() const;

  Row expected;
  Row bounds;

 private:
  Elements output_;
  double small_bound_;
  Tally tally_;
  int64_t index_ = 0;
  Row got_;
  bool is_judged_ = false;
  std::optional<std::pair<int64_t, int64_t>> first_wrong_;
  std::string description_;
};

}  // namespace ksweep::operators

#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "operands/elements.hpp"

namespace ksweep {

// Where an output is wrong, on a grid of at most 32 x 32 cells.
struct WrongMap {
  static constexpr int64_t most_cells = 32;

  int64_t rows = 0;
  int64_t columns = 0;
  std::array<uint32_t, most_cells> cells{};  // bit j of cells[i]: something in cell (i, j) is wrong

  void mark(int64_t row, int64_t column);
};

struct Verdict {
  std::string wrong{};            // what is wrong; empty if the check held
  std::optional<double> error{};  // the largest error over its bound; none if equality was required
  std::string_view trait{};       // what had to be excused
  std::optional<WrongMap> map{};
  Scalar got{};  // the value that `wrong` names, if it names one
  // The sum of the squares of the elements' bounds, if the outputs are unique to within those.
  std::optional<double> squared_bounds{};
  bool is_judged = true;

  bool holds() const { return wrong.empty(); }
  // Keeps the first failure and the largest error.
  void merge(Verdict other);
};

using WideScalar = std::complex<long double>;

// Compares the elements of one output with their expected values.
class Tally {
 public:
  Tally(const Elements& output, bool exact) : output_(output), exact_(exact) {}

  // Each part of `got` must be within `bound` of `expected`, and not finite if that is not.
  void compare(int64_t row, int64_t column, Scalar got, WideScalar expected, double bound);
  // The quick way for the common case: counts the element and returns true if it is finite and within its bound.
  template <class Wide>
  bool accept(Scalar got, std::complex<Wide> expected, double bound) {
    const auto real = static_cast<double>(std::abs(got.real() - expected.real()));
    const auto imaginary = static_cast<double>(std::abs(got.imag() - expected.imag()));
    if (!(real <= bound && imaginary <= bound && std::isfinite(bound))) return false;
    if (std::max(real, imaginary) > largest_error_ * bound) largest_error_ = std::max(real, imaginary) / bound;
    squared_bounds_ += bound * bound * output_.type->parts;
    return true;
  }
  // The same for many elements at once: their largest error over its bound, and the sum of their squared bounds.
  void accept_all(double largest_error, double squared_bounds);
  // Counts in a tally of other elements of the same output.
  void merge(const Tally& other);
  void excuse(std::string_view trait) { trait_ = trait; }
  // `is_complete`: every element was compared, so the wrong ones can be counted.
  Verdict verdict(bool is_complete = true) const;

 private:
  struct Wrong {
    int64_t row;
    int64_t column;
    Scalar got;
    Scalar expected;
    double error;
  };

  Elements output_;
  bool exact_;
  double largest_error_ = 0;
  double squared_bounds_ = 0;
  int64_t wrong_count_ = 0;
  std::optional<Wrong> first_;
  WrongMap map_{output_.shape.rows, output_.shape.columns};
  std::string_view trait_;
};

// The larger error of the two parts, over `bound`; 0 or Inf if either value is not finite.
double relative_error(Scalar got, WideScalar expected, double bound, bool is_complex);

template <class Real>
bool is_finite(std::complex<Real> value) {
  return std::isfinite(value.real()) && std::isfinite(value.imag());
}

}  // namespace ksweep

#include "families/common/product/projection.hpp"

#include <bit>
#include <cmath>
#include <mutex>

#include "base/parallel.hpp"
#include "families/common/product/dense_rows.hpp"
#include "simd/vector_units.hpp"

namespace ksweep {
namespace {

// Adding this leaves an integer below 2^51 in the low bits of a double, which vectorises where a cast does not.
constexpr double shifter = 0x1.8p52;

uint64_t wrapped(double integer) {
  return std::bit_cast<uint64_t>(integer + shifter) - std::bit_cast<uint64_t>(shifter);
}

struct RealRing {
  using Number = double;
  static constexpr int parts = 1;
  uint64_t value = 0;

  static RealRing from(const double* part) { return {wrapped(*part)}; }
  static RealRing from(Scalar number) { return {wrapped(number.real())}; }
  static RealRing of(uint64_t integer) { return {integer}; }
  void add_product(RealRing left, RealRing right) { value += left.value * right.value; }
  bool operator==(const RealRing&) const = default;
};

struct ComplexRing {
  using Number = Scalar;
  static constexpr int parts = 2;
  uint64_t real = 0;
  uint64_t imaginary = 0;

  static ComplexRing from(const double* part) { return {wrapped(part[0]), wrapped(part[1])}; }
  static ComplexRing from(Scalar number) { return {wrapped(number.real()), wrapped(number.imag())}; }
  static ComplexRing of(uint64_t integer) { return {integer, 0}; }
  void add_product(ComplexRing left, ComplexRing right) {
    real += left.real * right.real - left.imaginary * right.imaginary;
    imaginary += left.real * right.imaginary + left.imaginary * right.real;
  }
  bool operator==(const ComplexRing&) const = default;
};

template <class Ring>
using Vector = std::vector<Ring>;

// Adds what one run of a matrix gives to matrix * in. The run is part of a row, or else of a column.
template <class Ring>
KSWEEP_VECTORISED void accumulate(const Line& run, const double* parts, bool is_row, const Vector<Ring>& in,
                                  Vector<Ring>& out) {
  if (is_row) {
    Ring sum = out[run.index];
    for (int64_t i = 0; i < run.count; ++i) sum.add_product(Ring::from(parts + i * Ring::parts), in[run.first + i]);
    out[run.index] = sum;
  } else {
    const Ring weight = in[run.index];
    Ring* first = &out[run.first];
    for (int64_t i = 0, count = run.count; i < count; ++i)
      first[i].add_product(Ring::from(parts + i * Ring::parts), weight);
  }
}

// Calls visit(run, parts, out) on every run of a matrix, and returns the sum of the threads' `out`.
template <class Ring, class Visit>
Vector<Ring> sum_over_runs(const Elements& matrix, int64_t length, Visit visit) {
  Vector<Ring> total;
  std::mutex mutex;
  in_parallel(matrix.shape.lines(), matrix.count() - 16 * length, [&](int64_t begin, int64_t end) {
    Vector<Ring> out(length);
    matrix.for_each_run(begin, end, [&](const Line& run, double* parts) { visit(run, parts, out); });
    const std::lock_guard lock(mutex);
    for (size_t i = 0; i < total.size(); ++i) out[i].add_product(total[i], Ring::of(1));
    total = std::move(out);
  });
  return total;
}

void negate_imaginary(double* parts, int64_t count) {
  for (int64_t i = 0; i < count; ++i) parts[2 * i + 1] = -parts[2 * i + 1];
}

// factor * in. `mirror`: a symmetric matrix's missing triangle takes part.
template <class Ring>
Vector<Ring> multiply(OperandValues operands, const Factor& factor, bool mirror, const Vector<Ring>& in) {
  const Elements& matrix = operands[factor.operand];
  const Shape& shape = matrix.shape;
  const bool lines_are_rows = shape.by_rows != factor.transposed;
  const bool hermitian = Ring::parts == 2 && shape.symmetry == Symmetry::hermitian;
  const int64_t rows = factor.transposed ? shape.columns : shape.rows;
  auto product = sum_over_runs<Ring>(matrix, rows, [&](const Line& run, double* parts, Vector<Ring>& out) {
    const int64_t diagonal = run.index - run.first;
    const bool has_diagonal = diagonal >= 0 && diagonal < run.count;
    if (hermitian && has_diagonal) parts[2 * diagonal + 1] = 0;
    if (Ring::parts == 2 && factor.conjugated) negate_imaginary(parts, run.count);
    accumulate(run, parts, lines_are_rows, in, out);
    if (!mirror || shape.symmetry == Symmetry::none) return;
    if (has_diagonal) std::fill_n(parts + diagonal * Ring::parts, Ring::parts, 0.0);
    if (hermitian) negate_imaginary(parts, run.count);
    accumulate(run, parts, !lines_are_rows, in, out);
  });
  for (int64_t i = 0; shape.unit_diagonal && i < rows; ++i) product[i].add_product(in[i], Ring::of(1));
  return product;
}

// One triangle of left * right, times `in`: row i takes a running sum of the columns of `right` up to the diagonal.
template <class Ring>
Vector<Ring> multiply_triangle(OperandValues operands, const Term& term, bool lower, const Vector<Ring>& in) {
  const DenseRows<typename Ring::Number> left(operands, *term.left);
  const DenseRows<typename Ring::Number> right_columns(operands, term.right->transpose());
  const int64_t order = left.extent().rows;
  const int64_t inner = left.extent().columns;
  Vector<Ring> running(inner);
  Vector<Ring> out(order);
  for (int64_t step = 0; step < order && inner > 0; ++step) {
    const int64_t i = lower ? step : order - 1 - step;
    const auto* row = &left.at(i, 0);
    const auto* column = &right_columns.at(i, 0);
    Ring sum;
    for (int64_t k = 0; k < inner; ++k) {
      running[k].add_product(Ring::from(column[k]), in[i]);
      sum.add_product(Ring::from(row[k]), running[k]);
    }
    out[i] = sum;
  }
  return out;
}

template <class Ring>
Vector<Ring> project_term(OperandValues operands, const Term& term, const Shape& output, const Vector<Ring>& weights) {
  if (!term.left) return weights;
  if (!term.right) return multiply(operands, *term.left, false, weights);
  if (!output.is_full()) return multiply_triangle(operands, term, output.above == 0, weights);
  return multiply(operands, *term.left, true, multiply(operands, *term.right, true, weights));
}

// output * weights, with the output in units of the grain. Rows with an element that is no integer go to `broken`.
template <class Ring>
Vector<Ring> project_output(const Elements& output, double scale, const Vector<Ring>& weights,
                            std::vector<bool>& broken) {
  std::mutex mutex;
  return sum_over_runs<Ring>(output, output.shape.rows, [&](const Line& run, double* parts, Vector<Ring>& out) {
    const auto is_integer = [](double part) { return std::abs(part) < 0x1p51 && part + shifter - shifter == part; };
    const int64_t part_count = run.count * Ring::parts;
    // A subnormal number that scaling would turn into 0 is replaced by another that does not become an integer.
    for (int64_t i = 0; scale < 1 && i < part_count; ++i) {
      if (parts[i] != 0 && parts[i] * scale == 0) parts[i] = 1;
    }
    uint64_t remainders = 0;
    for (int64_t i = 0; i < part_count; ++i) {
      const double part = parts[i] *= scale;
      // Both are zero just for an integer below 2^51; -0 is shifted out.
      remainders |= std::bit_cast<uint64_t>(part + shifter - shifter - part) << 1U;
      remainders |= (std::bit_cast<uint64_t>(part + shifter) ^ std::bit_cast<uint64_t>(shifter)) >> 52U;
    }
    if (remainders != 0) {
      const std::lock_guard lock(mutex);
      for (int64_t i = 0; i < part_count; ++i) {
        if (!is_integer(parts[i])) broken[output.shape.by_rows ? run.index : run.first + i / Ring::parts] = true;
      }
    }
    accumulate(run, parts, output.shape.by_rows, weights, out);
  });
}

template <class Ring>
std::vector<int64_t> find_wrong_rows(const Equation& equation, int grain, OperandValues inputs,
                                     const Elements& output) {
  const double scale = std::ldexp(1.0, -grain);
  RandomStream rng{static_cast<uint64_t>(output.count())};
  Vector<Ring> weights(output.shape.columns);
  for (auto& weight : weights) weight = Ring::of(rng.next() | 1U);

  Vector<Ring> expected(output.shape.rows);
  for (const auto& term : equation.terms) {
    if (!term.is_active()) continue;
    const auto projected = project_term(inputs, term, output.shape, weights);
    const auto scalar = Ring::from(term.scalar * scale);
    for (size_t i = 0; i < expected.size(); ++i) expected[i].add_product(scalar, projected[i]);
  }
  std::vector<bool> broken(expected.size());
  const auto got = project_output(output, scale, weights, broken);
  std::vector<int64_t> rows;
  for (size_t i = 0; i < expected.size(); ++i) {
    if (broken[i] || got[i] != expected[i]) rows.push_back(static_cast<int64_t>(i));
  }
  return rows;
}

}  // namespace

std::vector<int64_t> wrong_rows(const Equation& equation, int grain, OperandValues inputs, const Elements& output) {
  if (output.count() == 0) return {};
  return output.type->is_complex() ? find_wrong_rows<ComplexRing>(equation, grain, inputs, output)
                                   : find_wrong_rows<RealRing>(equation, grain, inputs, output);
}

}  // namespace ksweep

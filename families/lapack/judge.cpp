#include "families/lapack/judge.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>

#include "families/lapack/algebra/formula.hpp"

namespace ksweep::lapack {

double solution_length(int64_t order) { return std::max(1.0, std::sqrt(static_cast<double>(order) / 16)); }

const Elements& operand_named(OperandValues operands, std::string_view name) {
  const auto found = std::ranges::find_if(operands, [&](const Elements& operand) { return operand.name == name; });
  if (found == operands.end()) throw std::logic_error(fmt::format("there is no operand {}", name));
  return *found;
}

Matrix Judge::input(std::string_view name) const {
  const Elements& operand = operand_named(inputs_, name);
  if (operand.data == nullptr && operand.count() > 0) throw std::logic_error(fmt::format("{} is no input", name));
  return Matrix::viewing(operand);
}

Matrix Judge::original(std::string_view name) const {
  return terms_.originals != nullptr && terms_.originals->contains(name) ? terms_.originals->at(name) : input(name);
}

Matrix Judge::partial_output(std::string_view name) const { return Matrix::viewing(operand_named(outputs_, name)); }
Matrix Judge::output(std::string_view name) const {
  return output_rows(name, operand_named(outputs_, name).shape.rows);
}

Matrix Judge::output_rows(std::string_view name, int64_t rows) const {
  const Elements& operand = operand_named(outputs_, name);
  const auto require_finite = [&](int64_t i, int64_t j, Scalar value) {
    if (i < rows && !is_finite(value))
      fail(fmt::format("{}: got {}, expected a finite value", operand.name_of(i, j), operand.text_of(value)), value);
  };
  if (!is_surely_finite(operand)) operand.for_each(require_finite);
  Matrix matrix = Matrix::viewing(operand);
  return rows == matrix.rows() ? std::move(matrix) : matrix.corner(rows, matrix.columns());
}

std::vector<int64_t> Judge::integers(std::string_view name) const {
  std::vector<int64_t> values;
  operand_named(outputs_, name).for_each([&](int64_t, int64_t, Scalar value) {
    values.push_back(std::llround(value.real()));
  });
  return values;
}

void Judge::fail(std::string description, Scalar got) {
  throw Wrong{std::move(description), std::numeric_limits<double>::infinity(), got};
}

void Judge::require_info(int64_t expected) const {
  require(integer("info") == expected, "info: got {}, expected {}", integer("info"), expected);
}

bool Judge::succeeded(int64_t first) const {
  require_info(facts_->bad_column ? first + *facts_->bad_column : 0);
  return !facts_->bad_column;
}

long double Judge::scale(long double norm, int64_t length) const {
  const long double floor = type().smallest_normal() / (allowances().flushes_subnormals ? type().unit_roundoff() : 1);
  return norm + floor * static_cast<long double>(std::max<int64_t>(1, length));
}

long double Judge::limit(double length, long double scale) const {
  return terms_.threshold.ratio * terms_.threshold.roundoffs * type().unit_roundoff() * std::max(1.0, length) * scale;
}

void Judge::small(std::string_view formula, long double residual, double length, long double scale,
                  std::initializer_list<LinearMap> maps) {
  if (CheckLog::current != nullptr)
    CheckLog::current->residual(formula, residual, limit(length, scale), [&] { return formulas_of(maps); });
  if (CheckLog::is_lenient()) return;
  const auto error = residual == 0 ? 0 : static_cast<double>(residual / limit(length, scale));
  if (std::isnan(error)) fail(fmt::format("{}: got NaN", formula));
  if (error >= 1) {
    throw Wrong{fmt::format("{}: the test ratio is {:.3g}, and the limit {}", formula, error * terms_.threshold.ratio,
                            terms_.threshold.ratio),
                error};
  }
  largest_error_ = std::max(largest_error_, error);
}

void Judge::small(std::string_view formula, const LinearMap& residual, int64_t length, long double scale) {
  small(formula, norm(residual), static_cast<double>(length), scale, {residual});
}

void Judge::orthonormal_columns(std::string_view name, const LinearMap& map) {
  small(fmt::format("I - {0}^H {0}", name), identity(map.columns()) - adjoint(map) * map, map.rows(), 1);
}

void Judge::solves(const LinearMap& a, const Matrix& x, const Matrix& b, double length) {
  WideVector weights;
  for (const long double size : column_norms(x)) weights.emplace_back(1 / scale(size, x.rows()));
  const LinearMap residual = (b - a * x) * diagonal(std::move(weights));
  small("B - A X", norm(residual), length, scale(a), {residual});
}

// A stable method makes the residual on one side small, and need not on both.
void Judge::inverts(const LinearMap& a, const Matrix& inverse) {
  const LinearMap x = inverse;
  const LinearMap unit = identity(a.rows());
  const LinearMap left = unit - x * a;
  const LinearMap right = unit - a * x;
  small("I - A^-1 A", std::min(norm(left), norm(right)), static_cast<double>(a.rows()), scale(a) * scale(inverse),
        {left, right});
}

// Real routines have complex eigenvalues, and complex ones real.
std::string Judge::text_of(Scalar value) const {
  if (value.imag() == 0) return type().real().text_of(value);
  return type().complex().text_of(value);
}

void Judge::sorted(std::string_view name, const Matrix& values, Order order) const {
  if (CheckLog::is_lenient()) return;
  const bool ascends = order == Order::ascending;
  for (int64_t i = 1; i < values.rows(); ++i) {
    const double before = values[i - 1].real();
    const double value = values[i].real();
    if (ascends ? before <= value : before >= value) continue;
    fail(fmt::format("{0} is not sorted: {0}({1}) is {2} and {0}({3}) is {4}", name, i - 1, text_of(before), i,
                     text_of(value)));
  }
  // Only singular values descend.
  const int64_t last = values.rows() - 1;
  if (!ascends && last >= 0) require(values[last].real() >= 0, "{}({}) is negative", name, last);
}

long double Judge::value_limit(const Tridiagonal& matrix) const {
  return limit(std::sqrt(static_cast<double>(matrix.order())), scale(matrix.norm(), matrix.order()));
}

// The residual's factor n, which Jacobi's method needs. Beyond 256 it grows more slowly, lest it pass anything.
long double Judge::value_limit(int64_t dense_order, long double largest_value) const {
  const auto order = static_cast<double>(dense_order);
  return limit(std::min(order, 16 * std::sqrt(order)), scale(largest_value, dense_order));
}

void Judge::near(std::string_view name, int64_t at, Scalar got, Wide expected, long double bound) {
  if (CheckLog::current != nullptr)
    CheckLog::current->value(name, at, got, Scalar(expected), static_cast<double>(bound));
  if (CheckLog::is_lenient()) return;
  const auto error = static_cast<double>(std::sqrt(std::norm(Wide(got) - expected)) / bound);
  largest_error_ = std::max(largest_error_, error);
  if (error < 1) return;
  throw Wrong{fmt::format("{}({}): got {}, expected {} ({:.3g} times the bound)", name, at, text_of(got),
                          text_of(Scalar(expected)), error),
              error};
}

void Judge::known_spectrum(std::string_view name, const Matrix& values, Order order) {
  sorted(name, values, order);
  std::vector<double> known;
  for (const Scalar& value : facts_->spectrum.values()) known.push_back(value.real());
  std::ranges::sort(known);
  if (order == Order::descending) std::ranges::reverse(known);
  if (values.rows() == 0) return;
  const long double bound = value_limit(values.rows(), std::max(std::abs(known.front()), std::abs(known.back())));
  for (int64_t i = 0; i < values.rows(); ++i) near(name, i, values[i], known[i], bound);
}

// Two counts show that a value is good enough, where finding the eigenvalue takes 64.
void Judge::eigenvalue(std::string_view name, int64_t at, Scalar got, const Tridiagonal& matrix, int64_t index,
                       long double slack) {
  const long double most = value_limit(matrix);
  for (const double share : {1.0 / 64, 1.0 / 16, 0.25, 0.99}) {
    if (!matrix.is_near(index, got.real(), share * most + slack)) continue;
    largest_error_ = std::max(largest_error_, share);
    return;
  }
  near(name, at, got, matrix.eigenvalue(index), most + slack);
}

}  // namespace ksweep::lapack

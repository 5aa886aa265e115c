// The checks are the test ratios of LAPACK's own test programs: a residual's 1-norm over (length · scale · roundoff).
#pragma once

#include <fmt/format.h>

#include <map>

#include "families/lapack/algebra/tridiagonal.hpp"
#include "families/lapack/inputs/recipe.hpp"
#include "function/check_log.hpp"
#include "function/meaning.hpp"

namespace ksweep::lapack {

struct Threshold {
  double ratio;
  double roundoffs;  // 2 where LAPACK's test counts in units of the last place
};

// From the input files of those programs: dtest.in, svd.in, sep.in, dsg.in and ded.in.
inline constexpr Threshold linear_threshold{30, 1};
inline constexpr Threshold svd_threshold{50, 2};
inline constexpr Threshold symmetric_threshold{60, 2};
inline constexpr Threshold general_eigen_threshold{20, 2};

// Throws std::logic_error if there is none of that name.
const Elements& operand_named(OperandValues operands, std::string_view name);

// Judges one call, or one member of a batch. The first check that fails throws Wrong.
class Judge {
 public:
  struct Wrong {
    std::string description;
    double error;  // over the limit; Inf for what is not a matter of degree
    Scalar got{};
  };

  using Originals = std::map<std::string_view, Matrix>;

  struct Terms {
    const ElementType* type;
    Threshold threshold;
    Allowances allowances;
    const Originals* originals = nullptr;
  };

  Judge(OperandValues inputs, OperandValues outputs, const Facts& facts, const Terms& terms)
      : inputs_(inputs), outputs_(outputs), facts_(&facts), terms_(terms) {}

  const Facts& facts() const { return *facts_; }
  const ElementType& type() const { return *terms_.type; }
  const Allowances& allowances() const { return terms_.allowances; }
  double largest_error() const { return largest_error_; }
  void excuse(std::string_view trait) { trait_ = trait; }
  // For a case whose options leave no residual: it is `unchecked`, unless something is wrong.
  void leave_unchecked() { is_judged_ = false; }
  bool is_judged() const { return is_judged_; }
  std::string_view trait() const { return trait_; }

  OperandValues inputs() const { return inputs_; }
  OperandValues outputs() const { return outputs_; }
  void use_operands(OperandValues others_before, OperandValues others_after) {
    inputs_ = others_before;
    outputs_ = others_after;
  }

  bool has(std::string_view name) const { return std::ranges::count(outputs_, name, &Elements::name) > 0; }
  Matrix input(std::string_view name) const;
  // An input as it was made, before any preceding routine changed it.
  Matrix original(std::string_view name) const;
  // Every element must be finite.
  Matrix output(std::string_view name) const;
  // For an operand of which parts are scratch or unused.
  Matrix partial_output(std::string_view name) const;
  // Rows [0, rows) of it, which must be finite.
  Matrix output_rows(std::string_view name, int64_t rows) const;
  int64_t integer(std::string_view name) const { return integers(name)[0]; }
  std::vector<int64_t> integers(std::string_view name) const;

  template <class... Arguments>
  void require(bool holds, fmt::format_string<Arguments...> format, Arguments&&... arguments) const {
    if (!holds && !CheckLog::is_lenient()) fail(fmt::format(format, std::forward<Arguments>(arguments)...));
  }
  [[noreturn]] static void fail(std::string description, Scalar got = {});
  void require_info(int64_t expected) const;
  // `info` must name the bad column, counting from `first`, or be 0 if there is none. Returns whether it is 0.
  bool succeeded(int64_t first = 1) const;

  // A norm as the scale of a ratio. Below the smallest normal number, roundoff stops shrinking with the values.
  long double scale(long double norm, int64_t length) const;
  long double scale(const Matrix& matrix) const { return scale(norm(matrix), matrix.rows()); }
  // One start now and then misses the largest column, and a scale that is too small fails a right answer.
  long double scale(const LinearMap& map) const { return scale(norm(map, 2), map.rows()); }
  // The largest residual that passes.
  long double limit(double length, long double scale) const;

  // `residual` is the least norm among `maps`, if there are any. A stand-alone program can then repeat the check.
  void small(std::string_view formula, long double residual, double length, long double scale,
             std::initializer_list<LinearMap> maps = {});
  void small(std::string_view formula, const LinearMap& residual, int64_t length, long double scale);
  void orthonormal_columns(std::string_view name, const LinearMap& map);
  // For the worst column, |b - A x| against |A| |x|.
  void solves(const LinearMap& a, const Matrix& x, const Matrix& b, double length);
  void inverts(const LinearMap& a, const Matrix& inverse);

  enum class Order { ascending, descending };
  void sorted(std::string_view name, const Matrix& values, Order order) const;
  void near(std::string_view name, int64_t at, Scalar got, Wide expected, long double bound);
  // The sorted values must be the facts' spectrum.
  void known_spectrum(std::string_view name, const Matrix& values, Order order);
  // Value `at` must be the eigenvalue `index`, to within `slack` more than roundoff.
  void eigenvalue(std::string_view name, int64_t at, Scalar got, const Tridiagonal& matrix, int64_t index,
                  long double slack = 0);
  // How far an eigenvalue or singular value may be off.
  long double value_limit(const Tridiagonal& matrix) const;
  long double value_limit(int64_t dense_order, long double largest_value) const;

 private:
  std::string text_of(Scalar value) const;

  OperandValues inputs_;
  OperandValues outputs_;
  const Facts* facts_;
  Terms terms_;
  bool is_judged_ = true;
  double largest_error_ = 0;
  std::string_view trait_;
};

// LAPACK's ratio for a solution has no factor for the order, and is only ever applied to small ones. Rounding errors
// add up as a random walk, so larger orders get this.
double solution_length(int64_t order);

}  // namespace ksweep::lapack

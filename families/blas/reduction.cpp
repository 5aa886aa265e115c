#include "families/blas/reduction.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "families/blas/routine.hpp"
#include "families/common/chunks.hpp"
#include "families/common/flushing.hpp"
#include "families/common/nonfinite.hpp"
#include "families/common/product/inputs.hpp"
#include "families/common/traits.hpp"
#include "function/error_bound.hpp"
#include "simd/products.hpp"

namespace ksweep::blas {
namespace {

constexpr OperandId x_id = 0;
constexpr OperandId result_id = 1;

long double wide_norm(Scalar value) {
  return std::abs(static_cast<long double>(value.real())) + std::abs(value.imag());
}

// `runs_backwards`: the increment is negative. Reference BLAS then returns 0 at once, and other libraries walk the
// vector. Its nrm2 is the exception.
class Reduction : public Meaning {
 public:
  explicit Reduction(bool runs_backwards) : runs_backwards_(runs_backwards) {}

  Verdict check(OperandValues inputs, OperandValues outputs, const Allowances& allowances) const final {
    const bool is_zero = outputs[result_id].get(0) == 0.0;
    const bool may_return = runs_backwards_ && !must_walk();
    if (may_return && is_zero) return {.error = 0};
    Verdict verdict = check_result(inputs[x_id], outputs[result_id], allowances);
    if (may_return) {
      verdict.trait = trait::negative_increment;
      verdict.error = verdict.error.value_or(0);  // there are two right answers, so no digest
    }
    if (!verdict.holds() && runs_backwards_ && is_zero && allowances.has(KSWEEP_TRAIT_NRM2_NEEDS_POSITIVE_INCREMENT))
      return {.error = 0, .trait = trait::forward_norm};
    return verdict;
  }

  double memory_needed(std::span<const OperandSpec> /*operands*/, DataKind /*kind*/) const final { return 0; }

 protected:
  bool runs_backwards() const { return runs_backwards_; }
  virtual bool must_walk() const { return false; }
  virtual Verdict check_result(const Elements& x, const Elements& result, const Allowances& allowances) const = 0;

  // `growth`: how many times larger than an element the result may be.
  static void fill_reals(const Elements& x, double growth, DataSource& source) {
    source.fill_reals(x, exponent_for(source.kind(), *x.type, 2 * growth));
    if (source.kind() == DataKind::nonfinite) plant_nonfinite({&x, 1}, source.rng());
    if (source.kind() != DataKind::unbalanced) return;
    // Large, moderate and small elements together, which scaled algorithms keep in separate sums.
    const int largest = x.type->max_exponent * 3 / 4;
    const int top = static_cast<int>(source.rng().between(-largest / 2, largest));
    x.transform([&](int64_t, int64_t, Scalar value) {
      const int64_t drop =
          source.rng().one_in(2) ? source.rng().between(0, 12) : source.rng().between(0, top + largest);
      return value * std::ldexp(1.0, top - static_cast<int>(drop));
    });
  }

 private:
  bool runs_backwards_;
};

class Norm : public Reduction {
 public:
  Norm(bool is_euclidean, bool backwards) : Reduction(backwards), is_euclidean_(is_euclidean) {}

  void fill(OperandValues inputs, DataSource& source) override {
    const Elements& x = inputs[x_id];
    const auto parts = static_cast<double>(std::max<int64_t>(1, x.count() * x.type->parts));
    // With magnitudes far apart, the small ones are lost whole, all in one direction. So are the low bits of odd
    // squares, which all end in 001.
    const DataKind kind = source.kind();
    errors_correlate_ = kind == DataKind::ties || kind == DataKind::unbalanced || kind == DataKind::exact;
    is_exact_ = false;
    if (source.kind() != DataKind::exact) return fill_reals(x, is_euclidean_ ? std::sqrt(parts) : parts, source);
    const double room = std::ldexp(1.0, x.type->digits - 1);
    is_exact_ = !is_euclidean_;
    source.fill_integers(x, static_cast<int64_t>(is_exact_ ? std::max(1.0, room / parts) : 0x1p20));
    if (is_exact_) source.thin(x, static_cast<int64_t>(std::ceil(parts / room)));
  }

  void adopt(OperandValues /*inputs*/) override {
    is_exact_ = false;
    errors_correlate_ = true;
  }

 private:
  bool must_walk() const override { return is_euclidean_; }

  // Of the squares or magnitudes of at most a chunk's parts, which it changes.
  long double sum_of(double* parts, int64_t count) const {
    const MagnitudeRange range = magnitude_range(parts, count, false);
    if (!range.is_all_finite) {
      long double sum = 0;
      for (const long double part : std::span(parts, count)) sum += is_euclidean_ ? part * part : std::abs(part);
      return sum;
    }
    // Scaled so that no square overflows, and only those underflow that do not matter.
    const int exponent = std::clamp(std::ilogb(range.largest), -1000, 1000);
    const double scale = std::ldexp(1.0, -exponent);
    Chunk others;  // NOLINT(cppcoreguidelines-pro-type-member-init): written before use
#pragma omp simd
    for (int64_t i = 0; i < count; ++i) {
      parts[i] = std::abs(parts[i]) * scale;
      others[i] = 1;
    }
    double sum = 0;
    double error = 0;
    add_product_precisely({parts, 1, count}, {is_euclidean_ ? parts : others.data(), count, 1}, {&sum, 1, 1}, &error);
    return std::ldexp(static_cast<long double>(sum) + error, is_euclidean_ ? 2 * exponent : exponent);
  }

  Verdict check_result(const Elements& x, const Elements& result, const Allowances& allowances) const override {
    long double sum = 0;
    long double lost = 0;  // compensation, as a long double is only 11 bits wider than a double
    for_each_chunk(x, 0, x.count(), [&](int64_t /*at*/, int64_t count, double* values) {
      const long double term = sum_of(values, count * x.type->parts);
      const long double next = sum + term;
      if (std::isfinite(next)) lost += sum >= term ? (sum - next) + term : (term - next) + sum;
      sum = next;
    });
    const long double expected = is_euclidean_ ? std::sqrt(sum + lost) : sum + lost;
    const auto parts = static_cast<double>(x.count() * x.type->parts);
    const auto size = static_cast<double>(expected);
    const double rounding =
        SumBound(parts + (is_euclidean_ ? 2 : 0), false, x.type->unit_roundoff(), errors_correlate_)(size, size);
    Verdict verdict = allowing_for_flushing(allowances, [&](bool flushes) {
      const double underflow = flushes ? x.type->smallest_normal() : x.type->smallest_subnormal();
      Tally tally(result, is_exact_);
      tally.compare(0, 0, result.get(0), expected, is_exact_ || size == 0 ? 0 : rounding + underflow * (parts + 1));
      return tally.verdict();
    });
    if (verdict.holds() || !is_euclidean_ || !allowances.has(KSWEEP_TRAIT_UNSCALED_NRM2)) return verdict;
    // The sum of the squares may overflow, and each may be rounded or flushed below the smallest normal number.
    const long double got = result.get(0).real();
    const long double squares = expected * expected;
    const long double underflow =
        allowances.flushes_subnormals ? x.type->smallest_normal() : x.type->smallest_subnormal();
    const long double slack = (2 * expected + rounding) * rounding + parts * underflow;
    const bool is_explained =
        got >= 0 && std::isfinite(squares) &&
        (std::isinf(got) ? squares + slack > x.type->largest() : std::abs(got * got - squares) <= slack);
    return is_explained ? Verdict{.error = 0, .trait = trait::unscaled_norm} : verdict;
  }

  bool is_euclidean_;
  bool is_exact_ = false;
  bool errors_correlate_ = false;
};

class Search : public Reduction {
 public:
  Search(bool seeks_largest, bool backwards) : Reduction(backwards), direction_(seeks_largest ? 1 : -1) {}

  // Left to chance, the winner would seldom be at an end, and the first of many ties would always be near the start.
  void fill(OperandValues inputs, DataSource& source) override {
    const Elements& x = inputs[x_id];
    is_exact_ = source.kind() == DataKind::exact;
    if (is_exact_) {
      source.fill_integers(x, int64_t{1} << (x.type->digits - 2));
    } else {
      fill_reals(x, x.type->parts, source);
    }
    if (x.count() == 0 || source.kind() == DataKind::nonfinite) return;
    RandomStream& rng = source.rng();
    const auto some_place = [&] { return rng.one_in(3) ? x.count() - 1 : rng.between(0, x.count() - 1); };
    const int64_t winner = first_best(x);
    const Scalar best = x.get(winner);
    if (source.kind() == DataKind::ties && rng.one_in(2)) {
      for (int i = 0; i < 2; ++i)
        x.set(some_place(), best * (direction_ > 0 ? 2.0 : 0.5) * (rng.one_in(2) ? 1.0 : -1.0));
    } else {
      const int64_t place = some_place();
      x.set(winner, x.get(place));
      x.set(place, best);
    }
  }

 private:
  int64_t first_best(const Elements& x) const {
    int64_t winner = 0;
    std::optional<long double> best;
    const bool is_complex = x.type->is_complex();
    for_each_chunk(x, 0, x.count(), [&](int64_t at, int64_t count, const double* parts) {
      // Most chunks have nothing better. Their |re| + |im| is rounded, so only a clear gap shows that.
      const MagnitudeRange range = magnitude_range(parts, count, is_complex);
      const long double hope = direction_ > 0 ? range.largest : -range.least;
      if (best && range.is_all_finite && hope + (is_complex ? std::abs(hope) * 0x1p-50 : 0) <= *best) return;
      for (int64_t i = 0; i < count; ++i) {
        const long double score =
            direction_ * wide_norm(is_complex ? Scalar(parts[2 * i], parts[2 * i + 1]) : parts[i]);
        if (std::isnan(score) || (best && score <= *best)) continue;
        winner = at + i;
        best = score;
      }
    });
    return winner;
  }

  Verdict check_result(const Elements& x, const Elements& result, const Allowances& allowances) const override {
    const double got = result.get(0).real();
    const int64_t expected = first_best(x);
    Verdict verdict{.error = is_exact_ ? std::nullopt : std::optional(0.0)};
    if (got == static_cast<double>(expected)) return verdict;
    if (got < 0 || got >= static_cast<double>(x.count())) {
      if (!is_exact_) verdict.error = std::numeric_limits<double>::infinity();
      verdict.wrong = fmt::format("result: got the index {}, which is out of range; expected {}", got, expected);
      return verdict;
    }
    const auto chosen = static_cast<int64_t>(got);
    bool has_nan = false;
    x.for_each([&](int64_t, int64_t, Scalar value) { has_nan |= std::isnan(one_norm(value)); });
    if (has_nan) {
      // Reference BLAS chooses a NaN or passes over it, by its place and type. Vector instructions may lose more.
      if (!std::isnan(one_norm(x.get(chosen))) && !is_best(x, chosen, expected, 0))
        verdict.trait = trait::nan_misleads_search;
      return verdict;
    }
    if (runs_backwards() && is_best(x, x.count() - 1 - chosen, expected, 0)) return verdict;
    if (is_best(x, chosen, expected, 0)) {
      if (is_first_as_good(x, chosen) || runs_backwards()) return verdict;
      verdict.trait = trait::any_tie;
      if (allowances.has(KSWEEP_TRAIT_ANY_TIE)) return verdict;
    } else if (allowances.flushes_subnormals && is_best(x, chosen, expected, 2 * x.type->smallest_normal())) {
      verdict.trait = trait::flushes_subnormals;
      return verdict;
    }
    if (!is_exact_) verdict.error = std::numeric_limits<double>::infinity();
    verdict.wrong = fmt::format("result: got the index {}, of {}; expected {}, of {}", chosen, x.text_of(x.get(chosen)),
                                expected, x.text_of(x.get(expected)));
    return verdict;
  }

  // |re| + |im| is rounded, so complex elements that differ in their last bit may tie.
  static bool is_best(const Elements& x, int64_t index, int64_t best_index, double slack) {
    const long double best = wide_norm(x.get(best_index));
    const long double candidate = wide_norm(x.get(index));
    const long double rounding = x.type->is_complex() && std::isfinite(best) ? 2 * x.type->unit_roundoff() * best : 0;
    return candidate == best || std::abs(candidate - best) <= rounding + slack;
  }

  bool is_first_as_good(const Elements& x, int64_t index) const {
    const long double score = direction_ * wide_norm(x.get(index));
    bool is_first = true;
    x.for_each([&](int64_t other, int64_t, Scalar value) {
      is_first &= other >= index || direction_ * wide_norm(value) < score;
    });
    return is_first;
  }

  int direction_;
  bool is_exact_ = false;
};

template <class Kind>
void reduce(Problem& problem, bool variant, const ElementType& result_type) {
  const int64_t n = problem.integer("N");
  add_vector(problem, vector_x, n);
  add_result(problem, result_type);
  problem.set_meaning(std::make_unique<Kind>(variant, problem.integer("incx") < 0),
                      2.0 * static_cast<double>(n) * problem.type().parts);
}

}  // namespace

void nrm2(Problem& problem) { reduce<Norm>(problem, true, problem.type().real()); }
void asum(Problem& problem) { reduce<Norm>(problem, false, problem.type().real()); }
void iamax(Problem& problem) { reduce<Search>(problem, true, element_type(KSWEEP_TYPE_I64)); }
void iamin(Problem& problem) { reduce<Search>(problem, false, element_type(KSWEEP_TYPE_I64)); }

}  // namespace ksweep::blas

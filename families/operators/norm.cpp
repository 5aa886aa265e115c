// Layer norm, and RMS norm, which is the same without the mean and the bias.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "families/operators/operators.hpp"
#include "families/operators/roundings.hpp"
#include "families/operators/rows.hpp"

namespace ksweep::operators {
namespace {

// The largest ratio of mean to standard deviation at which a sound variance is still good to a few percent. A variance
// from the sum of squares errs by the square of the ratio, and so has no right digit there.
double largest_ratio(const Row& row) { return std::min(0x1p13, 0x1p-4 / sum_error(std::ssize(row))); }

// Where the type is too coarse for so small a deviation, only a few elements differ from the mean.
void make_large_mean(Row& row, const ElementType& type, RandomStream& rng) {
  const double mean = type.round(1000 * random_real(rng, 0.6));
  const double spacing = 1024 * type.unit_roundoff();
  const double deviation = std::abs(mean) / largest_ratio(row);
  const double share = deviation * deviation / (spacing * spacing);
  for (double& value : row) {
    const double noise = random_real(rng);
    value = mean + (share >= 1 ? 2 * deviation * noise : std::abs(noise) < share ? std::copysign(spacing, noise) : 0);
  }
  row.back() = row.front() + std::max(spacing, deviation);
}

class Norm : public RowMeaning {
 public:
  Norm(bool is_centred, double eps) : is_centred_(is_centred), eps_(eps) {}

  void fill_rows(OperandValues inputs, DataSource& source) override {
    RandomStream& rng = source.rng();
    const Elements& x = inputs[0];
    Row row(x.shape.columns);
    for (int64_t i = 0; i < x.shape.rows; ++i) {
      make_row(row, *x.type, source.kind(), rng);
      write_row(x, i, row);
    }
    if (source.kind() == DataKind::nonfinite) spoil_one_row(x, rng);
    for (size_t operand = 1; operand + 1 < inputs.size(); ++operand) {
      const double largest = operand == 1 ? 2 : 0.5;
      for (double& value : row) value = largest * random_real(rng, 0.25);
      write_row(inputs[operand], 0, row);
    }
  }

  Verdict check(OperandValues inputs, OperandValues outputs, const Allowances& /*allowances*/) const override {
    RowJudge judge(outputs.back());
    Row x;
    Row weight;
    Row bias(judge.expected.size());
    read_row(inputs[1], 0, weight);
    if (is_centred_) read_row(inputs[2], 0, bias);
    const auto sum_of = [](const Row& row) { return std::reduce(row.begin(), row.end()); };
    if (!std::isfinite(sum_of(weight) + sum_of(bias))) return {.is_judged = false};
    for (int64_t i = 0; i < inputs[0].shape.rows; ++i) {
      read_row(inputs[0], i, x);
      const auto count = static_cast<double>(x.size());
      const double mean = is_centred_ ? sum_of(x) / count : 0;
      const auto square = [mean](double value) { return (value - mean) * (value - mean); };
      const double variance = std::transform_reduce(x.begin(), x.end(), 0.0, std::plus{}, square) / count;
      if (!(count * variance < std::numeric_limits<float>::max())) continue;
      expect(x, weight, bias, mean, variance, *inputs[0].type, judge);
      judge.read(i);
      judge.compare([&] {
        if (!is_centred_) return fmt::format("that row's root mean square is {:.3g}", std::sqrt(variance));
        return fmt::format("that row has the mean {:.4g} and the variance {:.3g}", mean, variance);
      });
    }
    return judge.verdict();
  }

 private:
  void make_row(Row& row, const ElementType& type, DataKind kind, RandomStream& rng) const {
    const auto scale = [&](double factor) {
      for (double& value : row) value *= factor;
    };
    // Two elements lie far apart and the last is large, so the mean is harmless and a sum that stops early is far off.
    const double mean = random_real(rng) / 2;
    for (double& value : row) value = mean + random_real(rng);
    row.back() =
        random_real(rng, 0.75) * (kind == DataKind::real ? 1 + std::sqrt(static_cast<double>(row.size())) / 2 : 1);
    row.front() = std::copysign(random_real(rng, 0.5), -row.back());
    // With no variance, a large element would leave the result to rounding errors.
    const bool may_be_large = row.size() > 1 || !is_centred_;
    switch (kind) {
      case DataKind::exact:
        for (double& value : row) value = std::round(4 * value);
        break;
      case DataKind::zeros: plant_zeros(row, rng); break;
      case DataKind::ties:
        std::ranges::fill(row, row[0] * std::min(1.0, largest_ratio(row) / 32 * std::sqrt(eps_)));
        break;
      case DataKind::tiny:
      case DataKind::subnormal: scale(std::clamp(std::sqrt(eps_), 8 * type.smallest_normal(), 1.0)); break;
      // The squares overflow in half precision, but not in single.
      case DataKind::huge: scale(may_be_large ? std::min(0x1p40, type.largest() / 8) : 1); break;
      case DataKind::unbalanced:
        if (row.size() > 1) make_large_mean(row, type, rng);
        break;
      default: break;
    }
  }

  void expect(const Row& x, const Row& weight, const Row& bias, double mean, double variance, const ElementType& type,
              RowJudge& judge) const {
    const double summing = sum_error(std::ssize(x));
    const double magnitude = std::sqrt(mean * mean + variance);
    const double mean_error = is_centred_ ? summing * magnitude : 0;
    // Welford's method errs in proportion to the mean (Chan, Golub and LeVeque, 1983), and two passes by less.
    const double variance_error =
        (is_centred_ ? 2 : 1) * summing * magnitude * std::sqrt(variance) + mean_error * mean_error;
    const double factor = 1 / std::sqrt(variance + eps_);
    const double factor_error =
        1 / std::sqrt(std::max(0.0, variance - variance_error) + eps_) / factor - 1 + 2 * approximation_error;
    const double shift_error = mean_error * factor * (1 + factor_error) + type.smallest_normal();
    // The normalised value and its product with the weight may each be stored.
    const double relative = factor_error + 2 * type.unit_roundoff() * (1 + factor_error);
    for (size_t j = 0; j < x.size(); ++j) {
      const double normalised = (x[j] - mean) * factor;
      judge.expected[j] = normalised * weight[j] + bias[j];
      judge.bounds[j] =
          std::abs(weight[j]) * (shift_error + relative * std::abs(normalised)) + single_roundoff * std::abs(bias[j]);
    }
  }

  bool is_centred_;
  double eps_;
};

void describe_norm(Problem& problem, bool is_centred) {
  if (!require_counts(problem, {"rows", "columns"})) return;
  const Layout vector{.shape = {.rows = problem.integer("columns"), .columns = 1, .is_vector = true}};
  add_rows(problem, "x", "pad_x", Access::read);
  problem.add({"weight", &problem.type(), vector});
  if (is_centred) problem.add({"bias", &problem.type(), vector});
  add_rows(problem, "y", "pad_y", Access::write);
  const auto elements = static_cast<double>(problem.operands()[0].layout.shape.count());
  problem.set_meaning(std::make_unique<Norm>(is_centred, positive_scalar(problem, "eps")),
                      (is_centred ? 7 : 4) * elements);
}

}  // namespace

void describe_layer_norm(Problem& problem) { describe_norm(problem, true); }
void describe_rms_norm(Problem& problem) { describe_norm(problem, false); }

}  // namespace ksweep::operators

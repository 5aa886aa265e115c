#include <algorithm>

#include "families/operators/operators.hpp"
#include "families/operators/roundings.hpp"
#include "families/operators/rows.hpp"

namespace ksweep::operators {
namespace {

// The textbook's online softmax computes exp(-Inf - -Inf) if it starts at a masked logit.
constexpr std::string_view masks_give_nan = "a logit of -Inf can make its whole row NaN";

// exp overflows in single precision at 89, and underflows at -104.
constexpr double beyond_exp = 128;

void make_logits(Row& row, int64_t index, DataKind kind, RandomStream& rng) {
  for (double& logit : row) logit = 2 * random_real(rng);
  const auto shift = [&](double offset) {
    for (double& logit : row) logit += offset;
  };
  const auto any_place = [&] { return rng.below(row.size()); };
  const double offset = std::array{beyond_exp, 1024.0, 16384.0}.at(rng.below(3));
  switch (kind) {
    case DataKind::exact:
      for (double& logit : row) logit = std::round(2 * logit);
      break;
    case DataKind::zeros: plant_zeros(row, rng); break;
    case DataKind::ties: std::ranges::fill(row, double{row[0]}); break;
    case DataKind::tiny:
    case DataKind::subnormal:
      for (double& logit : row) logit *= 0x1p-10;
      break;
    case DataKind::huge:
      // A maximum that is taken over only a part of the row must miss the large logit.
      row[index % 2 == 0 ? row.size() - 1 : any_place()] += beyond_exp;
      if (index % 3 == 2) shift(offset);
      break;
    case DataKind::unbalanced: shift(-offset); break;
    case DataKind::nonfinite:
      for (size_t i = 0, kept = any_place(); i < row.size(); ++i)
        row[i] = i != kept && rng.one_in(2) ? -HUGE_VAL : row[i];
      break;
    default:
      // The last logit weighs about as much as all the others, so a sum that lacks it is far off. The limit keeps the
      // other exps normal numbers in half precision.
      row.back() = std::min(7.0, std::log(static_cast<double>(row.size())) + row.back() / 4);
  }
}

class Softmax : public RowMeaning {
 public:
  void fill_rows(OperandValues inputs, DataSource& source) override {
    Row row(inputs[0].shape.columns);
    for (int64_t i = 0; i < inputs[0].shape.rows; ++i) {
      make_logits(row, i, source.kind(), source.rng());
      write_row(inputs[0], i, row);
    }
  }

  Verdict check(OperandValues inputs, OperandValues outputs, const Allowances& /*allowances*/) const override {
    RowJudge judge(outputs[1], 0);  // all of a long row's outputs are small
    Row logits;
    for (int64_t i = 0; i < inputs[0].shape.rows; ++i) {
      read_row(inputs[0], i, logits);
      const auto range = std::ranges::minmax(logits);
      if (!expect(logits, range.max, *inputs[0].type, judge)) continue;
      const auto got = judge.read(i);
      const bool is_masked = range.min == -HUGE_VAL;
      if (is_masked && std::ranges::all_of(got, [](double value) { return std::isnan(value); })) {
        judge.excuse(masks_give_nan);
        continue;
      }
      judge.compare([&] { return "that row has logits " + range_text(range.min, range.max); });
    }
    return judge.verdict();
  }

 private:
  // Returns false if the row has no softmax, since it holds NaN or Inf, or nothing but -Inf.
  static bool expect(const Row& logits, double maximum, const ElementType& type, RowJudge& judge) {
    double sum = 0;
    double sum_of_errors = 0;
    for (size_t j = 0; j < logits.size(); ++j) {
      const double power = judge.expected[j] = std::exp(logits[j] - maximum);
      judge.bounds[j] =
          power == 0 ? 0 : power * growth(argument_error(logits[j], maximum)) + storing_error(type, power);
      sum += power;
      sum_of_errors += judge.bounds[j];
    }
    const double reciprocal = 1 / sum;
    const double relative = growth(sum_of_errors * reciprocal + weight_error(std::ssize(logits)));
    for (size_t j = 0; j < logits.size(); ++j) {
      judge.expected[j] *= reciprocal;
      judge.bounds[j] = judge.bounds[j] * reciprocal * (1 + relative) + judge.expected[j] * relative;
    }
    return !std::isnan(sum);
  }
};

}  // namespace

void describe_softmax(Problem& problem) {
  if (!require_counts(problem, {"rows", "columns"})) return;
  add_rows(problem, "x", "pad_x", Access::read);
  add_rows(problem, "y", "pad_y", Access::write);
  problem.set_meaning(std::make_unique<Softmax>(), 4 * static_cast<double>(problem.operands()[0].layout.shape.count()));
}

}  // namespace ksweep::operators

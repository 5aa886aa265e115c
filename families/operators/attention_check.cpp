// If each weight p(j) is off by a factor 1 + e(j) before they are normalised, the output moves by
// sum(p e (v - o)) / sum(p (1 + e)). That covers the errors of the scores. Storing the weights, and summing, add errors
// that the numerator and the denominator do not share.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "families/operators/attention.hpp"
#include "families/operators/roundings.hpp"
#include "families/operators/rows.hpp"
#include "simd/vector_units.hpp"

namespace ksweep::operators {
namespace {

KSWEEP_VECTORISED void add_products(int64_t count, double factor, double square_factor, const double* __restrict keys,
                                    double* __restrict scores, double* __restrict squares) {
  for (int64_t j = 0; j < count; ++j) {
    scores[j] += factor * keys[j];
    squares[j] += square_factor * keys[j] * keys[j];
  }
}

KSWEEP_VECTORISED void weigh_values(int64_t count, int64_t size, const double* __restrict values,
                                    const double* __restrict weights, const double* __restrict shared_errors,
                                    const double* __restrict own_errors, double* __restrict output,
                                    double* __restrict bounds) {
  for (int64_t j = 0; j < count; ++j) {
    for (int64_t i = 0; i < size; ++i) output[i] += weights[j] * values[j * size + i];
  }
  for (int64_t j = 0; j < count; ++j) {
    for (int64_t i = 0; i < size; ++i) {
      const double value = values[j * size + i];
      bounds[i] += shared_errors[j] * std::abs(value - output[i]) + own_errors[j] * std::abs(value);
    }
  }
}

double length_of(const Row& row) { return std::sqrt(std::inner_product(row.begin(), row.end(), row.begin(), 0.0)); }

// One head of k and v, and the outputs of the queries that attend to it.
class Head {
 public:
  Head(const AttentionShape& shape, const ElementType& type)
      : shape_(shape),
        type_(&type),
        keys_(shape.keys * shape.head_size),
        values_(keys_.size()),
        key_lengths_(shape.keys),
        varies_(shape.head_size),
        scores_(shape.keys),
        weights_(shape.keys),
        shared_errors_(shape.keys),
        own_errors_(shape.keys) {}

  // Returns false if it holds Inf or NaN, which a masked key may or may not pass on.
  bool load(OperandValues inputs, int64_t head) {
    inputs[attention_v].read(head * std::ssize(values_), std::ssize(values_), values_.data());
    std::fill(varies_.begin(), varies_.end(), false);
    Row key;
    for (int64_t j = 0; j < shape_.keys; ++j) {
      read_row(inputs[attention_k], head * shape_.keys + j, key);
      key_lengths_[j] = length_of(key);
      for (int64_t i = 0; i < shape_.head_size; ++i) {
        keys_[i * shape_.keys + j] = key[i];
        if (key[i] != keys_[i * shape_.keys]) varies_[i] = true;
      }
    }
    return std::isfinite(length_of(key_lengths_) + length_of(values_));
  }

  // Returns false if the query holds Inf or NaN.
  bool expect(const Row& query, int64_t seen, RowJudge& judge) {
    const double query_length = shape_.scale * length_of(query);
    if (!std::isfinite(query_length)) return false;
    score(query, seen);
    const double sum_error_of_weights = weigh(query_length, seen);
    std::ranges::fill(judge.expected, 0);
    std::ranges::fill(judge.bounds, 0);
    weigh_values(seen, shape_.head_size, values_.data(), weights_.data(), shared_errors_.data(), own_errors_.data(),
                 judge.expected.data(), judge.bounds.data());
    for (size_t i = 0; i < query.size(); ++i) judge.bounds[i] += sum_error_of_weights * std::abs(judge.expected[i]);
    return true;
  }

  std::string describe(int64_t seen) const {
    const auto [least, most] = std::ranges::minmax(std::span(scores_).first(seen));
    return fmt::format("that query sees {} of {} keys, with scores {}", seen, shape_.keys, range_text(least, most));
  }

 private:
  // Leaves the sums of the products' squares in `shared_errors_`. An element that all keys share moves all scores alike
  // when it is rounded, so it is left out of those.
  void score(const Row& query, int64_t seen) {
    std::fill_n(scores_.begin(), seen, 0);
    std::fill_n(shared_errors_.begin(), seen, 0);
    for (int64_t i = 0; i < shape_.head_size; ++i) {
      const double factor = shape_.scale * query[i];
      add_products(seen, factor, varies_[i] ? factor * factor : 0, &keys_[i * shape_.keys], scores_.data(),
                   shared_errors_.data());
    }
  }

  // Returns the relative error of the weights' sum.
  double weigh(double query_length, int64_t seen) {
    const double maximum = *std::max_element(scores_.begin(), scores_.begin() + seen);
    const double roundoff = type_->unit_roundoff();
    // Matrix units truncate their sums, which doubles the error.
    const double for_key_length = 2 * sum_error(shape_.head_size) * query_length;
    double sum = 0;
    double least_sum = 0;
    for (int64_t j = 0; j < seen; ++j) {
      // q and k may be scaled and stored. Those errors are independent, and get 9 standard deviations.
      const double rescaling = roundoff * (6 * std::sqrt(shared_errors_[j]) + 2 * (maximum - scores_[j]));
      const double error = growth(rescaling + for_key_length * key_lengths_[j] + argument_error(scores_[j], maximum));
      weights_[j] = std::exp(scores_[j] - maximum);
      shared_errors_[j] = weights_[j] * error;
      sum += weights_[j];
      least_sum += weights_[j] / (1 + error);
    }
    const double summing = weight_error(seen);
    const double spacing = type_->smallest_subnormal();
    const double reciprocal = 1 / sum;
    const double largest_reciprocal = 1 / least_sum;
    double stored_errors = 0;
    for (int64_t j = 0; j < seen; ++j) {
      // A weight may be stored before or after it is normalised, and so may a partial output.
      const double stored = storing_error(*type_, weights_[j]) * reciprocal;
      weights_[j] *= reciprocal;
      shared_errors_[j] *= largest_reciprocal;
      own_errors_[j] = stored + std::min(weights_[j], spacing) + (roundoff + summing) * weights_[j];
      stored_errors += stored;
    }
    return growth(stored_errors + summing);
  }

  AttentionShape shape_;
  const ElementType* type_;
  Row keys_;  // transposed
  Row values_;
  Row key_lengths_;
  std::vector<bool> varies_;  // whether the keys differ in this element
  Row scores_;
  Row weights_;
  Row shared_errors_;
  Row own_errors_;
};

}  // namespace

Verdict check_attention(const AttentionShape& shape, OperandValues inputs, const Elements& output) {
  RowJudge judge(output);
  Head head(shape, *output.type);
  Row query;
  const int64_t rows = shape.group * shape.queries;
  for (int64_t index = 0; index < shape.kv_heads; ++index) {
    if (!head.load(inputs, index)) continue;
    for (int64_t row = index * rows; row < (index + 1) * rows; ++row) {
      const int64_t seen = shape.keys_seen_by(row % shape.queries);
      read_row(inputs[attention_q], row, query);
      if (!head.expect(query, seen, judge)) continue;
      judge.read(row);
      judge.compare([&] { return head.describe(seen); });
    }
  }
  return judge.verdict();
}

}  // namespace ksweep::operators

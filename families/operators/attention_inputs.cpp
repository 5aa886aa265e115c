// The scores have a standard deviation near 1 whatever the scale. Large and very negative scores come from the first
// element of the queries and keys alone, which keeps the error bound small.
#include <algorithm>
#include <cmath>

#include "families/operators/attention.hpp"
#include "families/operators/rows.hpp"

namespace ksweep::operators {
namespace {

class AttentionInputs {
 public:
  AttentionInputs(const AttentionShape& shape, DataSource& source)
      : shape_(shape), kind_(source.kind()), rng_(&source.rng()), row_(shape.head_size) {
    constexpr double large_score = 160;  // beyond the range of exp in single precision
    const double product = 1 / (shape.scale * std::sqrt(static_cast<double>(shape.head_size)));
    magnitude_ = 2 * std::sqrt(std::clamp(product, 0x1p-8, 0x1p8));
    large_query_ = 4 * magnitude_;
    large_key_ = std::min(large_score / (shape.scale * large_query_), 0x1p13);
  }

  void fill_queries(const Elements& q) {
    for (int64_t index = 0; index < q.shape.lines(); ++index) {
      draw(magnitude_);
      if (kind_ == DataKind::zeros) plant_zeros(row_, *rng_);
      if (kind_ == DataKind::huge || kind_ == DataKind::unbalanced)
        row_[0] = large_query_ * (1 + random_real(*rng_) / 8);
      write_row(q, index, row_);
    }
    if (kind_ == DataKind::nonfinite) spoil_one_row(q, *rng_);
  }

  void fill_keys(const Elements& k, int64_t head) {
    const bool is_tiny = kind_ == DataKind::tiny || kind_ == DataKind::subnormal;
    const int64_t first_peak = rng_->between(0, shape_.keys - 1);
    for (int64_t key = 0; key < shape_.keys; ++key) {
      if (kind_ != DataKind::ties || key == 0) draw(is_tiny ? magnitude_ / 128 : magnitude_);
      if (kind_ == DataKind::unbalanced) row_[0] = -large_key_;
      // The maximum leaps at some key, and again at the last.
      if (kind_ == DataKind::huge) row_[0] = large_key_ * (key == shape_.keys - 1 ? 2 : key == first_peak ? 1 : 0);
      write_row(k, head * shape_.keys + key, row_);
    }
  }

  // Each element has a mean of its own, so that sums grow and a wrong total weight shows. Among many keys the last has
  // a large value, so that leaving it out shows too.
  void fill_values(const Elements& v, int64_t head) {
    Row means(row_.size());
    for (double& mean : means) mean = 1.5 * random_real(*rng_, 0.6);
    for (int64_t key = 0; key < shape_.keys; ++key) {
      const bool is_large = kind_ == DataKind::real && key == shape_.keys - 1;
      const double factor = is_large ? std::clamp(static_cast<double>(shape_.keys) / 8, 1.0, 4096.0) : 1;
      for (size_t i = 0; i < row_.size(); ++i)
        row_[i] = whole_if_exact(factor * (means[i] + 0.75 * random_real(*rng_)));
      write_row(v, head * shape_.keys + key, row_);
    }
  }

 private:
  double whole_if_exact(double value) const { return kind_ == DataKind::exact ? std::round(value) : value; }
  // No element is so small that scaling it would make it subnormal in half precision.
  void draw(double magnitude) {
    for (double& value : row_) value = whole_if_exact(magnitude * random_real(*rng_, 0x1p-5));
  }

  AttentionShape shape_;
  DataKind kind_;
  RandomStream* rng_;
  Row row_;
  double magnitude_;
  double large_query_;
  double large_key_;
};

}  // namespace

void fill_attention(const AttentionShape& shape, OperandValues inputs, DataSource& source) {
  AttentionInputs maker(shape, source);
  maker.fill_queries(inputs[attention_q]);
  for (int64_t head = 0; head < shape.kv_heads; ++head) {
    maker.fill_keys(inputs[attention_k], head);
    maker.fill_values(inputs[attention_v], head);
  }
}

}  // namespace ksweep::operators

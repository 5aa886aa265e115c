#include "families/operators/attention.hpp"

#include "families/operators/operators.hpp"
#include "families/operators/rows.hpp"

namespace ksweep::operators {
namespace {

class Attention : public RowMeaning {
 public:
  explicit Attention(const AttentionShape& shape) : shape_(shape) {}

  void fill_rows(OperandValues inputs, DataSource& source) override { fill_attention(shape_, inputs, source); }
  Verdict check(OperandValues inputs, OperandValues outputs, const Allowances& /*allowances*/) const override {
    return check_attention(shape_, inputs, outputs[attention_o]);
  }

 private:
  AttentionShape shape_;
};

// Its indices are the sequence, the head, the token and the element.
void add_heads(Problem& problem, const char* name, int64_t heads, int64_t tokens, Access access) {
  const int64_t size = problem.integer("head_size");
  const int64_t sequence = saturating_product(saturating_product(heads, tokens), size);
  const bool is_by_heads = problem.is("layout", "heads");
  const std::vector<int64_t> strides{sequence, is_by_heads ? saturating_product(tokens, size) : size,
                                     is_by_heads ? size : saturating_product(heads, size), 1};
  const auto tensor = std::make_shared<TensorLayout>(std::vector{problem.integer("batch"), heads, tokens, size},
                                                     strides, std::vector<size_t>{3, 2, 1, 0});
  const Layout compact{.shape = {size, std::max<int64_t>(1, tensor->count() / size)}, .leading = size};
  problem.add({.name = name, .type = &problem.type(), .layout = compact, .access = access, .tensor = tensor});
}

}  // namespace

void describe_attention(Problem& problem) {
  if (!require_counts(problem, {"queries", "keys", "head_size", "batch", "kv_heads", "group"})) return;
  const int64_t queries = problem.integer("queries");
  const int64_t keys = problem.integer("keys");
  const int64_t head_size = problem.integer("head_size");
  const int64_t kv_heads = problem.integer("kv_heads");
  const int64_t group = problem.integer("group");
  const bool is_causal = problem.is("causal", "true");
  const int64_t seen_by_first = !is_causal ? keys : problem.is("diagonal", "start") ? 1 : keys - queries + 1;
  problem.require(seen_by_first > 0, "with the diagonal at the end, keys must be at least queries");
  if (problem.is("usual_scale", "true"))
    problem.settle("scale", Scalar(static_cast<float>(1 / std::sqrt(static_cast<double>(head_size)))));
  const AttentionShape shape{queries,
                             keys,
                             head_size,
                             saturating_product(problem.integer("batch"), kv_heads),
                             group,
                             seen_by_first,
                             positive_scalar(problem, "scale")};
  const int64_t heads = saturating_product(kv_heads, group);
  add_heads(problem, "q", heads, queries, Access::read);
  add_heads(problem, "k", kv_heads, keys, Access::read);
  add_heads(problem, "v", kv_heads, keys, Access::read);
  add_heads(problem, "o", heads, queries, Access::write);

  // The queries that see only some of the keys make a trapezium.
  const auto masked = static_cast<double>(std::clamp<int64_t>(keys - seen_by_first, 0, queries));
  const double scores = masked * (static_cast<double>(seen_by_first) + (masked - 1) / 2) +
                        (static_cast<double>(queries) - masked) * static_cast<double>(keys);
  const auto all_heads = static_cast<double>(saturating_product(shape.kv_heads, group));
  problem.set_meaning(std::make_unique<Attention>(shape), 4 * scores * static_cast<double>(head_size) * all_heads);
}

}  // namespace ksweep::operators

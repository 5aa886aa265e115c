#include "pim_model/language/products.hpp"

#include <algorithm>
#include <cmath>

#include "pim_model/model/rules.hpp"

namespace ksweep::pim {
namespace {

// The experts that a batch is expected to use, if each token chooses at random.
int64_t experts_in_use(const Shape& shape, int64_t sequences) {
  const double unused = std::pow(1 - real(shape.active_experts) / real(shape.experts), real(sequences));
  const int64_t expected = round_up(real(shape.experts) * (1 - unused) - 0.5);
  return std::clamp(expected, shape.active_experts, std::min(shape.experts, product(shape.active_experts, sequences)));
}

int64_t first_matrices(const Shape& shape) { return shape.gated.value_or(false) ? 2 : 1; }

}  // namespace

std::vector<TokenProduct> products_of(const Shape& shape, int64_t context, int64_t sequences) {
  std::vector<TokenProduct> products;
  const auto add = [&](const char* name, const char* title, Stage stage, int64_t repeats, const Gemv& gemv) {
    if (repeats > 0 && gemv.rows > 0 && gemv.columns > 0) products.push_back({name, title, stage, repeats, gemv});
  };
  add("input_projection", "the input projection", Stage::projections, shape.layers,
      {product(sum(shape.heads, shape.kv_heads, shape.kv_heads), shape.head_size), shape.hidden, sequences});
  add("output_projection", "the output projection", Stage::projections, shape.layers,
      {shape.hidden, product(shape.heads, shape.head_size), sequences});

  const auto add_attention = [&](const char* keys, const char* values, int64_t layers, int64_t tokens) {
    // The query heads that share a key-value head are several vectors for one matrix.
    const int64_t queries = shape.heads / shape.kv_heads;
    const int64_t caches = product(sequences, shape.kv_heads);
    add(keys, "keys times query", Stage::attention, layers, {tokens, shape.head_size, queries, caches});
    add(values, "values times scores", Stage::attention, layers, {shape.head_size, tokens, queries, caches});
  };
  add_attention("keys", "values", shape.layers - shape.window_layers, context);
  add_attention("window_keys", "window_values", shape.window_layers, std::min(context, shape.window));

  const auto add_feed_forward = [&](const char* up, const char* down, int64_t repeats, int64_t width, int64_t vectors) {
    add(up, "the first feed-forward matrix", Stage::feed_forward, repeats,
        {product(width, first_matrices(shape)), shape.hidden, vectors});
    add(down, "the second feed-forward matrix", Stage::feed_forward, repeats, {shape.hidden, width, vectors});
  };
  add_feed_forward("up", "down", shape.dense_layers, shape.feed_forward, sequences);
  if (const int64_t layers = shape.layers - shape.dense_layers; layers > 0) {
    add("router", "the router", Stage::feed_forward, layers, {shape.experts, shape.hidden, sequences});
    // Any expert may be chosen, so each lies across all the banks and they run in turn. They share the tokens evenly.
    const int64_t used = experts_in_use(shape, sequences);
    const int64_t choices = product(sequences, shape.active_experts);
    const int64_t busy = choices % used;
    const int64_t width = shape.expert_feed_forward;
    add_feed_forward("expert_up", "expert_down", product(layers, used - busy), width, choices / used);
    add_feed_forward("busy_expert_up", "busy_expert_down", product(layers, busy), width, choices / used + 1);
    add_feed_forward("shared_up", "shared_down", layers, shape.shared_feed_forward, sequences);
  }
  add("vocabulary", "the vocabulary matrix", Stage::vocabulary, 1, {shape.vocabulary, shape.hidden, sequences});
  return products;
}

double weights_in(const Shape& shape) {
  const double projections = 2 * (real(shape.heads) + real(shape.kv_heads)) * real(shape.head_size);
  const double matrices = real(first_matrices(shape) + 1);
  const double mixture = real(shape.experts) * (matrices * real(shape.expert_feed_forward) + 1) +
                         matrices * real(shape.shared_feed_forward);
  const double tables = shape.tied_embeddings.value_or(false) ? 1 : 2;
  return real(shape.hidden) *
         (real(shape.layers) * projections + real(shape.dense_layers) * matrices * real(shape.feed_forward) +
          real(shape.layers - shape.dense_layers) * mixture + tables * real(shape.vocabulary));
}

double cache_elements(const Shape& shape, int64_t context) {
  const double tokens = real(shape.layers - shape.window_layers) * real(context) +
                        real(shape.window_layers) * real(std::min(context, shape.window));
  return 2 * tokens * real(shape.kv_heads) * real(shape.head_size);
}

}  // namespace ksweep::pim

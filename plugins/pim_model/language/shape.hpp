#pragma once

#include <cstdint>
#include <optional>

namespace ksweep::pim {

// The sizes of a decoder-only language model. A size of 0, or a flag with no value, was not given.
struct Shape {
  int64_t layers = 0;
  int64_t hidden = 0;
  int64_t feed_forward = 0;
  int64_t heads = 0;
  int64_t kv_heads = 0;
  int64_t vocabulary = 0;
  std::optional<bool> gated{};
  std::optional<bool> tied_embeddings{};
  int64_t head_size = 0;
  int64_t window = 0;
  int64_t window_layers = 0;
  int64_t experts = 0;
  int64_t active_experts = 0;
  int64_t expert_feed_forward = 0;
  int64_t shared_feed_forward = 0;
  int64_t dense_layers = 0;

  // clang-format off
  template <class Visit>
  void each(Visit&& visit) {
    visit(layers, {"layers", "0", "0:", "", "[The model's shape] decoder layers; with 0, this and each size below is that of --model"});
    visit(hidden, {"hidden", "0", "0:", "", "the hidden size"});
    visit(feed_forward, {"feed_forward", "0", "0:", "", "the feed-forward size"});
    visit(heads, {"heads", "0", "0:", "", "query heads"});
    visit(kv_heads, {"kv_heads", "0", "0:", "", "key-value heads; by default as many as query heads"});
    visit(vocabulary, {"vocabulary", "0", "0:", "tokens", "rows of the output matrix"});
    visit(gated, {"gated", "model", "", "", "the feed-forward has a gate matrix, as in SwiGLU"});
    visit(tied_embeddings, {"tied_embeddings", "model", "", "", "the output matrix is also the table of embeddings"});
    visit(head_size, {"head_size", "0", "0:", "", "the size of a head; by default the hidden size over the heads"});
    visit(window, {"window", "0", "0:", "tokens", "the sliding window of attention"});
    visit(window_layers, {"window_layers", "0", "0:", "", "layers that have that window; by default all"});
    visit(experts, {"experts", "0", "0:", "", "experts in a layer, for a mixture of experts"});
    visit(active_experts, {"active_experts", "0", "0:", "", "experts that one token uses"});
    visit(expert_feed_forward, {"expert_feed_forward", "0", "0:", "", "an expert's feed-forward size; by default --feed_forward"});
    visit(shared_feed_forward, {"shared_feed_forward", "0", "0:", "", "the size of the experts that every token uses, together"});
    visit(dense_layers, {"dense_layers", "0", "0:", "", "layers that have no experts"});
  }
  // clang-format on
};

}  // namespace ksweep::pim

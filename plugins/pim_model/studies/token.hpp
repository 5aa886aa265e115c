#pragma once

#include "pim_model/model/costs.hpp"
#include "pim_model/model/machine.hpp"

namespace ksweep::pim {

// A decoder-only language model, and the step that generates one token for each sequence of a batch.
struct Decoder {
  int64_t layers = 0;
  int64_t hidden = 0;
  int64_t feed_forward = 0;
  bool gated = false;
  int64_t heads = 0;
  int64_t kv_heads = 0;
  int64_t head_size = 0;
  int64_t vocabulary = 0;
  int64_t context = 0;
  int64_t sequences = 0;

  template <class Visit>
  void each(Visit&& visit) {
    visit(layers, {"layers", "32", "1:", "", "decoder layers"});
    visit(hidden, {"hidden", "4096", "1:", "", "the hidden size"});
    visit(feed_forward, {"feed_forward", "16384", "1:", "", "the feed-forward size"});
    visit(gated, {"gated", "false", "", "", "the feed-forward has a gate matrix, as in SwiGLU"});
    visit(heads, {"heads", "32", "1:", "", "query heads"});
    visit(kv_heads, {"kv_heads", "0", "0:", "", "key-value heads; 0: as many as query heads"});
    visit(head_size, {"head_size", "0", "0:", "", "the size of a head; 0: the hidden size over the heads"});
    visit(vocabulary, {"vocabulary", "50272", "1:", "tokens", "rows of the output matrix"});
    visit(context, {"context", "1024", "1:", "tokens", "what the key-value cache holds"});
    visit(sequences, {"sequences", "1", "1:", "", "the batch size"});
  }
};

// PIM's time for each part of a step.
struct TokenTimes {
  double projections = 0;
  double attention = 0;
  double feed_forward = 0;
  double vocabulary = 0;

  static void each(auto&& visit) {
    visit("projections_ns", &TokenTimes::projections);
    visit("attention_ns", &TokenTimes::attention);
    visit("feed_forward_ns", &TokenTimes::feed_forward);
    visit("vocabulary_ns", &TokenTimes::vocabulary);
  }
};

struct TokenEstimate {
  Costs costs;
  TokenTimes parts;
  double hybrid_ns = 0;  // with each product on whichever is faster, the host or PIM
};

// Throws plugin::Error, naming the product and the rule that forbids it.
TokenEstimate estimate_token(const Machine& machine, const Decoder& decoder);

}  // namespace ksweep::pim

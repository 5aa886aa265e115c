#include "pim_model/studies/token.hpp"

#include <algorithm>

#include "pim_model/model/estimate.hpp"

namespace ksweep::pim {

TokenEstimate estimate_token(const Machine& machine, const Decoder& decoder) {
  const int64_t kv_heads = decoder.kv_heads > 0 ? decoder.kv_heads : decoder.heads;
  if (!divides(kv_heads, decoder.heads)) refuse_value("kv_heads", "it must divide --heads");
  if (decoder.head_size == 0 && !divides(decoder.heads, decoder.hidden))
    refuse_value("heads", "it must divide --hidden, unless --head_size is given");
  const int64_t head_size = decoder.head_size > 0 ? decoder.head_size : decoder.hidden / decoder.heads;

  TokenEstimate token;
  const auto add = [&](const char* name, double& part, int64_t repeats, const Gemv& gemv) {
    try {
      const Costs costs = estimate_gemv(machine, gemv).costs;
      token.costs.add(costs, real(repeats));
      part += costs.pim_ns() * real(repeats);
      token.hybrid_ns += std::min(costs.pim_ns(), costs.host_ns) * real(repeats);
    } catch (const plugin::Error& error) {
      refuse(std::string(name) + ": " + error.what());
    }
  };
  const int64_t layers = decoder.layers;
  const int64_t batch = decoder.sequences;
  TokenTimes& parts = token.parts;
  add("the input projection", parts.projections, layers,
      {product(sum(decoder.heads, kv_heads, kv_heads), head_size), decoder.hidden, batch});
  add("the output projection", parts.projections, layers, {decoder.hidden, product(decoder.heads, head_size), batch});
  // The query heads that share a key-value head are several vectors for one matrix.
  const int64_t queries = decoder.heads / kv_heads;
  const int64_t caches = product(batch, kv_heads);
  add("keys times query", parts.attention, layers, {decoder.context, head_size, queries, caches});
  add("values times scores", parts.attention, layers, {head_size, decoder.context, queries, caches});
  add("the first feed-forward matrix", parts.feed_forward, layers,
      {product(decoder.feed_forward, decoder.gated ? 2 : 1), decoder.hidden, batch});
  add("the second feed-forward matrix", parts.feed_forward, layers, {decoder.hidden, decoder.feed_forward, batch});
  add("the vocabulary matrix", parts.vocabulary, 1, {decoder.vocabulary, decoder.hidden, batch});
  return token;
}

}  // namespace ksweep::pim

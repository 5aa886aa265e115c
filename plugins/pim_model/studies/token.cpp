#include "pim_model/studies/token.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "pim_model/model/estimate.hpp"

namespace ksweep::pim {
namespace {

constexpr double gibibyte = 0x1p30;

double bytes_per_weight(const Machine& machine) {
  const bool has_scales = machine.block_size > 1 && machine.weights_have_scales;
  return (real(machine.weight_bits) + (has_scales ? real(machine.weight_scale_bits) / real(machine.block_size) : 0)) /
         8;
}

double& time_of(Stage stage, TokenTimes& times) {
  const std::array parts{&times.projections, &times.attention, &times.feed_forward, &times.vocabulary};
  return *parts.at(static_cast<size_t>(stage));
}

}  // namespace

TokenStudy::TokenStudy(const Machine& machine, ModelStorage storage, const Shape& shape)
    : machine_(&machine), storage_(storage), shape_(shape) {
  storage_.each(RealChecker());
  if (storage.cache_bits == 0 || storage.cache_bits == machine.weight_bits) return;
  Machine& changed = with_cache_bits_.emplace(machine);
  changed.weight_bits = storage.cache_bits;
  try {
    changed.derive();
  } catch (const plugin::Error& error) {
    refuse(fmt::format("with --cache_bits for --weight_bits: {}", error.what()));
  }
}

double TokenStudy::weight_bytes() const { return weights_in(shape_) * bytes_per_weight(*machine_); }

double TokenStudy::cache_bytes(const Step& step) const {
  return real(step.sequences) * cache_elements(shape_, step.context) * bytes_per_weight(cache_machine());
}

bool TokenStudy::fits(const Step& step) const {
  return step.product.word != "all" || weight_bytes() + cache_bytes(step) <= storage_.capacity_gib * gibibyte;
}

Costs TokenStudy::costs_of(const TokenProduct& one) const {
  try {
    if (one.stage != Stage::attention) return estimate_gemv(*machine_, one.gemv).costs;
    if (!storage_.attention_on_host) return estimate_gemv(cache_machine(), one.gemv).costs;
    Costs costs = host_costs(cache_machine(), one.gemv);
    costs.finishing.host_attention = costs.host_ns;
    costs.pim_pj = costs.host_pj;
    return costs;
  } catch (const plugin::Error& error) {
    refuse(fmt::format("{}: {}", one.title, error.what()));
  }
}

TokenEstimate TokenStudy::estimate(const Step& step) const {
  TokenEstimate token{.tokens = real(step.sequences), .weight_bytes = weight_bytes(), .cache_bytes = cache_bytes(step)};
  if (!fits(step)) {
    refuse(
        fmt::format("the model does not fit in {:g} GiB (--capacity_gib): its weights take {:.4g} GiB, and its "
                    "key-value cache {:.3g} GiB",
                    storage_.capacity_gib, token.weight_bytes / gibibyte, token.cache_bytes / gibibyte));
  }
  auto products = products_of(shape_, step.context, step.sequences);
  if (step.product.word != "all") {
    std::erase_if(products, [&](const TokenProduct& one) { return one.name != step.product.word; });
    require(!products.empty(), "the step has no such --product");
    token.only = products[0];
  }
  for (const TokenProduct& one : products) {
    const Costs costs = costs_of(one);
    const double repeats = real(one.repeats);
    token.costs.add(costs, repeats);
    time_of(one.stage, token.parts) += costs.pim_ns() * repeats;
    token.hybrid_ns += std::min(costs.pim_ns(), costs.host_ns) * repeats;
  }
  return token;
}

}  // namespace ksweep::pim

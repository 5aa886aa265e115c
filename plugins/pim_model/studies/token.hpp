#pragma once

#include <optional>
#include <string>

#include "pim_model/language/products.hpp"
#include "pim_model/model/costs.hpp"
#include "pim_model/model/machine.hpp"

namespace ksweep::pim {

// The step that generates one token for each sequence of a batch.
struct Step {
  int64_t context = 0;
  int64_t sequences = 0;
  Choice product;

  template <class Visit>
  void each(Visit&& visit) {
    visit(context, {"context", "1024", "1:", "tokens", "what the key-value cache holds"});
    visit(sequences, {"sequences", "1", "1:", "", "the batch size"});
    visit(product, {"product", "all", product_choices, "", "only this product of the step"});
  }
};

// The parameters of a machine that matter only for a whole model.
struct ModelStorage {
  double capacity_gib = 0;
  int64_t cache_bits = 0;
  bool attention_on_host = false;

  template <class Visit>
  void each(Visit&& visit) {
    visit(capacity_gib, {"capacity_gib", "128", "", "GiB",
                         "[The model in memory] the memory for the weights and the key-value cache"});
    visit(cache_bits, {"cache_bits", "0", "0:", "bits", "an element of the key-value cache; 0: as --weight_bits"});
    visit(attention_on_host, {"attention_on", "pim", "pim,host", "", "who multiplies by the key-value cache"});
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
  double tokens = 0;
  double weight_bytes = 0;
  double cache_bytes = 0;
  std::optional<TokenProduct> only{};  // if the figures are of one product
};

// A model on a machine, which must outlive this.
class TokenStudy {
 public:
  TokenStudy(const Machine& machine, ModelStorage storage, const Shape& shape);

  bool fits(const Step& step) const;
  // Throws plugin::Error if the model does not fit, or with a product and the rule that forbids it.
  TokenEstimate estimate(const Step& step) const;

 private:
  const Machine& cache_machine() const { return with_cache_bits_ ? *with_cache_bits_ : *machine_; }
  double weight_bytes() const;
  double cache_bytes(const Step& step) const;
  Costs costs_of(const TokenProduct& one) const;

  const Machine* machine_;
  std::optional<Machine> with_cache_bits_;  // if they are not the weights'
  ModelStorage storage_;
  Shape shape_;
};

}  // namespace ksweep::pim

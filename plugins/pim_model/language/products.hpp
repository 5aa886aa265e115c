// The matrix products of the step that generates one token for each sequence of a batch.
#pragma once

#include <vector>

#include "pim_model/language/shape.hpp"
#include "pim_model/model/gemv.hpp"

namespace ksweep::pim {

enum class Stage { projections, attention, feed_forward, vocabulary };

struct TokenProduct {
  const char* name;  // a word of product_choices
  const char* title;
  Stage stage;
  int64_t repeats;
  Gemv gemv;
};

inline constexpr const char* product_choices =
    "all,input_projection,output_projection,keys,values,window_keys,window_values,up,down,router,expert_up,expert_down,"
    "busy_expert_up,busy_expert_down,shared_up,shared_down,vocabulary";

// These take a shape whose defaults are filled in.
std::vector<TokenProduct> products_of(const Shape& shape, int64_t context, int64_t sequences);
// The elements of all the matrices, with every expert and the table of embeddings.
double weights_in(const Shape& shape);
// The elements of one sequence's key-value cache.
double cache_elements(const Shape& shape, int64_t context);

}  // namespace ksweep::pim

#pragma once

#include "function/meaning.hpp"

namespace ksweep::operators {

enum AttentionOperand : size_t { attention_q, attention_k, attention_v, attention_o };

struct AttentionShape {
  int64_t queries;
  int64_t keys;
  int64_t head_size;
  int64_t kv_heads;  // of the whole batch
  int64_t group;
  int64_t seen_by_first;  // how many keys the first query sees; each further query sees one more
  double scale;

  int64_t keys_seen_by(int64_t query) const { return std::min(keys, seen_by_first + query); }
};

void fill_attention(const AttentionShape& shape, OperandValues inputs, DataSource& source);
Verdict check_attention(const AttentionShape& shape, OperandValues inputs, const Elements& output);

}  // namespace ksweep::operators

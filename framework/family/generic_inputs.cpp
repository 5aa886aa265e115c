#include "family/generic_inputs.hpp"

#include <algorithm>

namespace ksweep {
namespace {

// Half the cases take the largest exponent that is safe. The others take one from 3 to 10, where exp() overflows.
int extreme_exponent(const ElementType& type, const ElementType& compute_type, RandomStream& rng) {
  constexpr int room_for_sums = 16;
  const int largest = std::max(2, std::min(compute_type.max_exponent / 2 - room_for_sums, type.max_exponent - 2));
  return rng.one_in(2) ? largest : std::min(largest, static_cast<int>(rng.between(3, 10)));
}

}  // namespace

void fill_generic_inputs(OperandValues inputs, const ElementType& compute_type, DataSource& source) {
  constexpr int64_t largest_integer = 9;
  std::vector<Elements> reals;
  for (const auto& input : inputs) {
    if (input.data == nullptr) continue;
    if (input.type->is_integer || source.kind() == DataKind::exact) {
      source.fill_integers(input, largest_integer);
    } else {
      reals.push_back(input);
    }
  }
  if (reals.empty()) return;
  // The one that is subnormal, or holds the Inf or NaN, or is huge while the others are tiny.
  const Elements& chosen = source.rng().pick(reals);
  for (const auto& input : reals) {
    const int extreme = extreme_exponent(*input.type, compute_type, source.rng());
    int exponent = 0;
    if (source.kind() == DataKind::huge) exponent = extreme;
    if (source.kind() == DataKind::tiny) exponent = -extreme;
    if (source.kind() == DataKind::unbalanced) exponent = &input == &chosen ? extreme : -extreme;
    if (source.kind() == DataKind::subnormal && &input == &chosen) exponent = input.type->min_exponent - 1;
    source.fill_reals(input, exponent);
  }
  if (source.kind() == DataKind::nonfinite) source.plant_nonfinite(chosen);
}

}  // namespace ksweep

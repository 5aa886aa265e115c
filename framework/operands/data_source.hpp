#pragma once

#include <array>
#include <string_view>

#include "base/random_stream.hpp"
#include "operands/elements.hpp"

namespace ksweep {

// In the order of data_kind_names. `extreme` stands for one of the kinds from `zeros` to `nonfinite`, by the problem.
enum class DataKind { exact, real, zeros, ties, huge, tiny, subnormal, unbalanced, nonfinite, extreme };

inline constexpr std::array<std::string_view, 10> data_kind_names{"exact",
                                                                  "real",
                                                                  "extreme-zeros",
                                                                  "extreme-ties",
                                                                  "extreme-huge",
                                                                  "extreme-tiny",
                                                                  "extreme-subnormal",
                                                                  "extreme-unbalanced",
                                                                  "extreme-nonfinite",
                                                                  "extreme"};

// Seeded values for one problem. The same key and the same calls give the same values on any machine.
class DataSource {
 public:
  DataSource(uint64_t key, DataKind kind) : key_(key), rng_{key}, kind_(kind) {}

  DataKind kind() const { return kind_; }
  // For the few choices that a case makes, such as which operand is the wide one.
  RandomStream& rng() { return rng_; }

  // Odd integers of either sign, no larger than `limit`.
  void fill_integers(const Elements& operand, int64_t limit);
  // Full significands of either sign, with magnitudes from 2^(exponent - 7) up to 2^(exponent + 1). Data of the kinds
  // `zeros` and `ties` then gets its zeros or its equal magnitudes.
  void fill_reals(const Elements& operand, int exponent);
  // Keeps one in `period` of the elements along every row and column, and makes the others 0.
  void thin(const Elements& operand, int64_t period);
  // Makes one element Inf or NaN.
  void plant_nonfinite(const Elements& operand);

 private:
  uint64_t key_;
  uint64_t streams_used_ = 0;
  RandomStream rng_;
  DataKind kind_;
};

}  // namespace ksweep

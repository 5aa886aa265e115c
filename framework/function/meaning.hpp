#pragma once

#include <algorithm>
#include <span>

#include "function/verdict.hpp"
#include "operands/data_source.hpp"
#include "operands/operand.hpp"

namespace ksweep {

// The operands of a call, in the order in which they were declared.
using OperandValues = std::span<const Elements>;

// The traits that a backend has declared: ways in which it differs from others, and which a check may excuse.
struct Allowances {
  std::span<const std::string> declared{};
  bool flushes_subnormals = false;  // in the call at hand

  static Allowances of(const auto& backend) { return {backend.traits}; }
  bool has(std::string_view trait) const { return std::ranges::count(declared, trait) > 0; }
  Allowances for_inputs_of(const ElementType& type) const {
    return {declared, (type.part_bytes <= sizeof(float) && has(KSWEEP_TRAIT_FLUSHES_SUBNORMALS)) ||
                          (type.part_bytes < sizeof(float) && has(KSWEEP_TRAIT_FLUSHES_16_BIT_SUBNORMALS))};
  }
};

// What one problem means: how its inputs are made, and how its outputs are judged.
class Meaning {
 public:
  Meaning() = default;
  Meaning(const Meaning&) = delete;
  Meaning& operator=(const Meaning&) = delete;
  virtual ~Meaning() = default;

  // Writes every operand that the call reads. The others have no memory.
  virtual void fill(OperandValues inputs, DataSource& source) = 0;
  // After `fill`, some inputs were replaced by the user's own. What `fill` knew of them no longer holds.
  virtual void adopt(OperandValues /*inputs*/) {}
  // Follows `fill`.
  virtual Verdict check(OperandValues inputs, OperandValues outputs, const Allowances& allowances) const = 0;
  // Whether `check` is sure to notice an output that the call left unwritten. If not, the worker looks for one.
  virtual bool notices_unwritten_outputs() const { return true; }
  // Whether all backends must give the same outputs, but for rounding. Eigenvectors, for one, may differ in sign.
  virtual bool has_unique_outputs() const { return true; }
  // Takes a copy of the outputs, and sets to 0 the elements that mean nothing, such as those of a destroyed input.
  virtual void clear_undefined(OperandValues /*outputs*/) const {}
  // The memory that `fill` and `check` take beyond the operands'. By default, two copies of each operand in doubles.
  virtual double memory_needed(std::span<const OperandSpec> operands, DataKind /*kind*/) const {
    double bytes = 0;
    for (const auto& operand : operands) {
      bytes += 2.0 * sizeof(double) * operand.type->parts * static_cast<double>(operand.layout.shape.count());
    }
    return bytes;
  }
};

}  // namespace ksweep

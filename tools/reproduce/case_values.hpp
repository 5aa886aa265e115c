// The values of one case: its inputs, its outputs, and what the check expects of those.
#pragma once

#include <string>
#include <vector>

#include "operands/operand.hpp"
#include "protocol/protocol.hpp"

namespace ksweep {

// Elements are counted in the compact form, through all the members of a batch.
struct ExpectedElement {
  size_t operand = 0;
  int64_t at = 0;
  Scalar value{};
  double bound = 0;  // for each part. Inf: any finite value will do, or an integer was left unwritten

  bool admits(const ElementType& type, Scalar got) const;
};

// The real or the imaginary part of an element of a residual's factor: a constant, or 1 or -1 times a part of an
// output.
struct FactorPart {
  static constexpr size_t constant = SIZE_MAX;

  double value = 0;
  size_t operand = constant;
  int64_t at = 0;
  int part = 0;

  bool is_constant() const { return operand == constant; }
  bool operator==(const FactorPart&) const = default;
};

// A Formula whose elements are traced back to the outputs that they came from.
struct TracedFormula {
  std::string operation;
  int64_t rows = 0;
  int64_t columns = 0;
  int64_t start = 0;
  std::vector<FactorPart> elements{};  // two for each, by columns
  std::vector<TracedFormula> parts{};
};

struct ExpectedResidual {
  std::string name;
  long double norm = 0;
  long double limit = 0;
  std::vector<TracedFormula> formulas{};  // none if they could not be traced

  bool holds() const { return norm < limit || norm == 0; }
};

struct Expectations {
  std::vector<ExpectedElement> elements;
  std::vector<ExpectedResidual> residuals;
};

struct CaseValues {
  // The most that the inputs may take, and again the outputs. An operand beyond that has no values here.
  static constexpr size_t most_bytes = size_t{24} << 20U;

  std::vector<OperandSpec> specs;
  std::vector<std::string> inputs;   // the bytes of each operand's compact form
  std::vector<std::string> outputs;  // none at all, unless the call returned and kept to its operands
  Outcome outcome{};
  Expectations expected{};

  bool has_input(size_t operand) const;
  bool has_output(size_t operand) const;
  Elements input(size_t operand) const;
  // An operand that is only read keeps its input.
  Elements output(size_t operand) const;
  std::optional<size_t> find(std::string_view name) const;
  bool is_wrong(const ExpectedElement& element) const;
};

// Through all the members of a batch.
inline int64_t total_count(const Elements& operand) { return operand.count() * operand.members; }
inline size_t total_bytes(const Elements& operand) { return total_count(operand) * operand.type->bytes(); }
// An element's place in the compact form, if the shape stores it.
std::optional<int64_t> compact_place(const Shape& shape, int64_t row, int64_t column);
// For each element of the compact form, its place in the buffer.
std::vector<int64_t> buffer_places(const OperandSpec& spec, const Layout& layout);

void members(auto& wire, TracedFormula& item) {
  wire(item.operation, item.rows, item.columns, item.start, item.elements, item.parts);
}
void members(auto& wire, ExpectedResidual& item) { wire(item.name, item.norm, item.limit, item.formulas); }
void members(auto& wire, Expectations& item) { wire(item.elements, item.residuals); }

}  // namespace ksweep

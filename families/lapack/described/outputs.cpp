#include "families/lapack/described/outputs.hpp"

#include <cctype>
#include <cmath>
#include <cstring>

#include "families/lapack/described/rfp.hpp"

namespace ksweep::lapack {
namespace {

// Tells which elements of the outputs mean something. That may depend on other outputs, such as a count of values.
class DefinedElements {
 public:
  DefinedElements(const Arguments& call, OperandValues outputs) : formulas_(call.formulas()) {
    for (const Elements& output : outputs) {
      const bool is_number = output.shape.is_scalar || (output.shape.is_vector && output.count() == 0);
      if (!is_number || !output.type->is_integer || formulas_.has(output.name)) continue;
      formulas_.set(output.name, output.count() > 0 ? std::llround(output.get(0).real()) : int64_t{0});
    }
    has_succeeded_ = !formulas_.has("info") || formulas_["info"] == 0;
  }

  bool has_succeeded() const { return has_succeeded_; }

  // Returns false if nothing of it is defined.
  bool turn_to(const OperandDescription& operand) {
    where_ = operand.defined_where;
    rows_ = formulas_.value_or(operand.defined_rows, unbounded);
    columns_ = formulas_.value_or(operand.defined_columns, unbounded);
    return (has_succeeded_ || operand.parameter.kind == Parameter::Kind::info) && !formulas_.holds(operand.destroyed);
  }

  bool has(int64_t i, int64_t j) {
    if (i >= rows_ || j >= columns_) return false;
    if (!where_) return true;
    formulas_.set("i", i);
    formulas_.set("j", j);
    return formulas_.holds(where_);
  }

 private:
  plugin::Formulas formulas_;
  bool has_succeeded_ = true;
  FormulaId where_;
  int64_t rows_ = 0;
  int64_t columns_ = 0;
};

// An integer has no NaN. Its poison is random bits, and so nearly always beyond any size or index.
bool looks_unwritten(Scalar value, const OperandDescription& operand) {
  constexpr double largest_index = 1 << 24;
  switch (operand.parameter.element) {
    case Parameter::Element::integer: return std::abs(value.real()) > largest_index;
    case Parameter::Element::letter: return value.real() < 0 || std::isalpha(static_cast<int>(value.real())) == 0;
    default: return operand.is_unbounded ? std::isnan(value.real()) || std::isnan(value.imag()) : !is_finite(value);
  }
}

void require_restored(const Elements& input, const Elements& output) {
  const size_t bytes = input.type->bytes();
  int64_t at = 0;
  output.for_each([&](int64_t i, int64_t j, Scalar value) {
    const int64_t place = at++;
    if (std::memcmp(input.data + place * bytes, output.data + place * bytes, bytes) == 0) return;
    Judge::fail(fmt::format("the input {} was changed from {} to {}", input.name_of(i, j),
                            input.text_of(input.get(place)), output.text_of(value)));
  });
}

void require_written(const OperandDescription& operand, const Elements& input, const Elements& output,
                     DefinedElements& defined) {
  if (operand.is_restored) return require_restored(input, output);
  if (!defined.turn_to(operand) || is_surely_finite(output)) return;
  int64_t at = 0;
  output.for_each([&](int64_t i, int64_t j, Scalar value) {
    const int64_t place = at++;
    if (!looks_unwritten(value, operand) || !defined.has(i, j)) return;
    if (input.data != nullptr && looks_unwritten(input.get(place), operand)) return;
    Judge::fail(fmt::format("{}: got {}, {}", output.name_of(i, j), output.text_of(value),
                            output.type->is_integer ? "so it was not written" : "expected a finite value"),
                value);
  });
}

}  // namespace

void check_outputs(const Arguments& call, const Residual* residual, bool may_fail, Judge& judge) {
  const UnpackedOperands inputs(call, judge.inputs());
  const UnpackedOperands outputs(call, judge.outputs());
  judge.use_operands(inputs.all(), outputs.all());
  const auto& operands = call.description().operands;
  DefinedElements defined(call, outputs.all());
  // Single numbers come first, since they may count the others.
  for (const bool are_numbers : {true, false}) {
    for (size_t i = 0; i < operands.size(); ++i) {
      if (outputs.all()[i].shape.is_scalar == are_numbers && call.problem().operands()[i].access != Access::read)
        require_written(operands[i], inputs.all()[i], outputs.all()[i], defined);
    }
  }
  if (residual != nullptr) return residual->check(call, judge);
  judge.leave_unchecked();
  if (!defined.has_succeeded() && !may_fail) judge.require_info(0);
  if (call.signature().result_type() != 0) judge.output("result");
}

void clear_undefined(const Arguments& call, OperandValues outputs) {
  const auto& operands = call.description().operands;
  DefinedElements defined(call, outputs);
  for (size_t i = 0; i < operands.size(); ++i) {
    if (call.problem().operands()[i].access == Access::read) continue;
    const bool has_any = defined.turn_to(operands[i]) && !operands[i].is_noisy;
    outputs[i].transform([&](int64_t row, int64_t column, Scalar value) {
      return has_any && defined.has(row, column) ? value : Scalar(0);
    });
  }
}

}  // namespace ksweep::lapack
